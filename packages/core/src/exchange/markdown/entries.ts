import { type Block, isItem } from "../../base/text/markdown.ts";
import type { Section } from "./sections.ts";

interface Entry {
  text: string;
  /** Neither a list item nor a row. */
  prose: boolean;
}

/** Column names that say nothing that the section's heading does not. */
const PLAIN_COLUMN =
  /^\W*(?:|no|approach|attempt|tried|decision|task|step|action|item|constraint|check|command|file|what)\W*$/i;

function cellsOf(row: string): string[] {
  const cells = row.trim().replace(/^\||(?<!\\)\|$/g, "");
  return cells.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
}

/** Each row of a table as a line of text, such as `Polling — Why: too slow`. */
function rowsOf({ text }: Block): Entry[] {
  const [head = "", , ...rows] = text.split("\n");
  const names = cellsOf(head);
  const table = rows.filter((row) => row.includes("|")).map(cellsOf);
  const after = rows.filter((row) => !row.includes("|")).join("\n");
  const unused = names.filter((name, i) => !PLAIN_COLUMN.test(name) && !table.some((row) => row[i]));
  const entries = table.map((row) => {
    const cells = row.flatMap((cell, i) => {
      const name = names[i] ?? "";
      if (cell === "" || (i === 0 && PLAIN_COLUMN.test(name) && /^\d+\.?$/.test(cell))) return [];
      return PLAIN_COLUMN.test(name) ? cell : `${name}: ${cell}`;
    });
    return { text: cells.join(" — "), prose: false };
  });
  return [...entries, { text: unused.join(", "), prose: true }, { text: after, prose: true }];
}

/** The separate things that a section says: list items, table rows and paragraphs. Code stays with what it follows. */
export function entriesOf({ blocks }: Section): Entry[] {
  const entries: Entry[] = [];
  for (const block of blocks) {
    const last = entries.at(-1);
    if (block.kind === "table") for (const row of rowsOf(block)) entries.push(row);
    else if (block.kind === "code" && last) last.text += `\n${block.raw}`;
    else entries.push({ text: isItem(block) ? block.text : block.raw, prose: !isItem(block) });
  }
  return entries.filter(({ text }) => text.trim() !== "");
}

const TICKED =
  /^(?:\[[x✓✔]\]\s*|[✅✔✓☑]\uFE0F?\s*|\[?done[\]:]\s+)|^~~(?=.+~~)| (?:✅|[([]done[)\]])$| — (?:status|state|done): \W*(?:done|completed?|yes|x|✅)\W*?(?= — |$)/iu;
const EMPTY_BOX = /^(?:\[ ?\]|[☐⬜])\s*/u;
const NESTED_BOX = /^[ \t]*(?:[-*+]|\d+[.)]) +(?=\[[ xX]?\] )/m;

/** An item and the boxes nested in it, each ticked or not. */
export function todosOf(item: string): { text: string; done: boolean }[] {
  const read = (entry: string) => {
    const [first = "", ...rest] = entry.trim().split("\n");
    const text = [first.replace(EMPTY_BOX, "").replace(TICKED, ""), ...rest].join("\n");
    return { text: first.startsWith("~~") ? text.replace("~~", "") : text, done: TICKED.test(first) };
  };
  const [parent = "", ...children] = item.split(NESTED_BOX);
  return [parent, ...children].map(read).filter(({ text }) => text.trim() !== "");
}
