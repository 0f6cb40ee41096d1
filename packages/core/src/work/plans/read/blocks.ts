import { partNamed } from "./reading.ts";

export interface Block {
  kind: "heading" | "bullet" | "numbered" | "paragraph" | "code";
  /** An item's includes all that is nested in it. Code's is without its fences. */
  text: string;
  /** The lines as they were written. */
  raw: string;
  line: number;
  /** A heading's depth. A label such as `Steps:` counts as 7. */
  level: number;
}

export const LABEL_LEVEL = 7;
const ITEM = /^([ \t]*)([-*+•]|\d{1,4}[.)]|(?=\[[ xX]?\] ))([ \t]+|(?=\[[ xX]?\] ))(\S.*)$/;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const RULE = /^ {0,3}([-*_=])(?: *\1){2,}$/;
/** What an export adds to the plan. */
const OURS = /^(?:<!-- agentpack export \w+ -->$|> The plan is stale: )/;

const indentOf = (line: string): number => (/^[ \t]*/.exec(line)?.[0] ?? "").replaceAll("\t", "    ").length;

/** Finds a label such as `Steps:` in a line, with the text after it. `marked` says that the line had `#` marks. */
export type LabelReader = (line: string, marked: boolean) => { text: string; rest?: string } | null;

const planLabel: LabelReader = (line, marked) => {
  const [, text, rest] =
    /^[*_]{0,2}(\p{L}[\p{L} &]{1,40})(?::[*_]{0,2}|[*_]{2}:?(?!\s*\p{L}))\s*(.*)$/u.exec(line) ?? [];
  return text && partNamed(text) && !(marked && /plan$/i.test(text)) ? { text, rest } : null;
};

/** A heading, and the text that follows a label on its line. */
function headingAt(
  labelIn: LabelReader,
  line: string,
  next = "",
): { text: string; level: number; rest?: string; underlined?: true } | null {
  const marked = /^ {0,3}(#{1,6})(?:\s+|(?=\p{Lu}))(.*?)(?:(?<! ) +#+)?$/u.exec(line);
  if (
    !marked &&
    /^(?:={3,}|-{3,})$/.test(next) &&
    /^[\p{L}\p{So}*]/u.test(line) &&
    !ITEM.test(line) &&
    !/: \S/.test(line)
  ) {
    return { text: line, level: next.startsWith("=") ? 1 : 2, underlined: true };
  }
  const level = marked?.[1]?.length ?? LABEL_LEVEL;
  const text = marked?.[2] ?? line;
  const label = labelIn(text, marked !== null);
  if (label) return { ...label, level };
  return marked ? { text, level } : null;
}

/** Where a list item ends. Lines that are indented belong to it, and so does a line that was merely wrapped. */
function endOfItem(labelIn: LabelReader, lines: string[], start: number): number {
  const indent = indentOf(lines[start] ?? "");
  let end = start + 1;
  for (let i = end; i < lines.length; i++) {
    const line = lines[i] ?? "";
    if (line === "") continue;
    const nested = indentOf(line) > indent + (ITEM.test(line) ? 1 : 0);
    if (!nested && (i > end || startsBlock(labelIn, line, lines[i + 1]))) break;
    end = i + 1;
  }
  return end;
}

const startsBlock = (labelIn: LabelReader, line: string, next?: string): boolean =>
  [ITEM, FENCE, RULE, OURS].some((pattern) => pattern.test(line)) || headingAt(labelIn, line, next) !== null;

/** Splits markdown at its top level. Every line with something to say is in one block. */
export function blocksOf(markdown: string, labelIn: LabelReader = planLabel): Block[] {
  const lines = markdown.split("\n").map((line) => line.trimEnd());
  const blocks: Block[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const line = lines[start] ?? "";
    const add = (kind: Block["kind"], text: string, level = 0, raw = lines.slice(start, end).join("\n")) =>
      blocks.push({ kind, text, raw, line: start + 1, level });
    if (line === "" || RULE.test(line)) continue;
    if (OURS.test(line) && (line.startsWith("<") || blocks.length === 1)) continue;
    const fence = FENCE.exec(line)?.[1];
    const item = ITEM.exec(line);
    const heading = headingAt(labelIn, line, lines[end]);
    if (fence) {
      while (end < lines.length && !lines[end]?.trimStart().startsWith(fence)) end++;
      const code = lines.slice(start + 1, end++).join("\n");
      add("code", code);
    } else if (item) {
      end = endOfItem(labelIn, lines, start);
      const [, , marker = "", , first = ""] = item;
      const margin = new RegExp(`^(?: {1,${Math.max(1, line.length - first.length)}}|\t)`);
      const nested = lines.slice(start + 1, end).map((later) => later.replace(margin, ""));
      add(/\d/.test(marker) ? "numbered" : "bullet", [first, ...nested].join("\n"));
    } else if (heading) {
      if (heading.underlined) end++;
      add("heading", heading.text, heading.level, heading.rest ? `${heading.text}:` : undefined);
      if (heading.rest) add("paragraph", heading.rest, 0, heading.rest);
    } else {
      while (lines[end] && !startsBlock(labelIn, lines[end] ?? "", lines[end + 1])) end++;
      add("paragraph", lines.slice(start, end).join("\n"));
    }
  }
  return blocks;
}
