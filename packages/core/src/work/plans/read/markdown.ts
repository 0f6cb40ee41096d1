import { type Block, blocksOf, isItem, LABEL_LEVEL, type LabelReader } from "../../../base/text/markdown.ts";
import { CHECKBOX, stepFrom } from "./marks.ts";
import { pathsIn } from "./paths.ts";
import { type Entry, emptyReading, type Part, partNamed, type Reading } from "./reading.ts";

interface Section {
  heading?: Block;
  part?: Part;
  blocks: Block[];
}

const STEP_HEADING = /^\**step\s*\d+\b/i;
const STEP_NUMBER = /^(?:step\s*)?\d+(?:[.:)]|\s[-–—])\s+(?=\S)/i;
const TITLE_PREFIX = /^(?:implementation[ _])?plan(?:\s*[:–—-]\s*|$)/i;

/** What an export adds to the plan. */
const OURS = /(?<=^# .*\n\n)> The plan is stale: .*/;
const LABEL = /^[*_]{0,2}(\p{L}[\p{L} &]{1,40})(?::[*_]{0,2}|[*_]{2}:?(?!\s*\p{L}))\s*(.*)$/u;

const planLabel: LabelReader = (line, marked) => {
  const [, text, rest] = LABEL.exec(line) ?? [];
  return text && partNamed(text) && !(marked && /plan$/i.test(text)) ? { text, rest } : null;
};
const isStepHeading = ({ kind, text }: Block): boolean => kind === "heading" && STEP_HEADING.test(text);
const rawOf = (blocks: Block[]): string => blocks.map(({ raw }) => raw).join("\n\n");
const linesOf = ({ text, line, kind }: Block): Entry[] =>
  text
    .split("\n")
    .map((row, i) => ({ text: row.trim(), at: line + i + (kind === "code" ? 1 : 0) }))
    .filter((row) => row.text !== "");

function sectionsOf(blocks: Block[]): Section[] {
  let section: Section = { blocks: [] };
  const sections = [section];
  for (const block of blocks) {
    if (block.kind !== "heading") {
      section.blocks.push(block);
      continue;
    }
    const isTitle = block === blocks[0] && block.level === 1 && TITLE_PREFIX.test(block.text);
    const deeper = block.level > (section.heading?.level ?? LABEL_LEVEL);
    // "### 2. Tests" under "## Steps" is a step, whatever it is called.
    const isStep = section.part === "steps" && deeper && STEP_NUMBER.test(block.text);
    const part = isTitle || isStep ? undefined : partNamed(block.text);
    // "Files:" under the heading of a step belongs to that step.
    const inStep = block.level === LABEL_LEVEL && section.part === "steps" && section.blocks.some(isStepHeading);
    if (inStep || (!part && section.part && deeper)) section.blocks.push(block);
    else {
      section = isStepHeading(block)
        ? { heading: block, part: "steps", blocks: [block] }
        : { heading: block, part, blocks: [] };
      sections.push(section);
    }
  }
  return sections;
}

function keepAside(reading: Reading, blocks: Block[]): void {
  const at = blocks[0]?.line;
  if (at === undefined) return;
  reading.notes.push({ text: rawOf(blocks), at });
  reading.unplaced.push(`line ${at}`);
}

function readSteps(reading: Reading, blocks: Block[]): void {
  const listed = blocks.some(isItem);
  const headed = blocks.some(({ kind }) => kind === "heading");
  let open: { step: Entry; level: number } | null = null;
  for (const block of blocks) {
    const last = reading.steps.at(-1);
    const isHeading = block.kind === "heading";
    if (open && !(isHeading && block.level <= open.level)) {
      open.step.text += `\n${block.raw}`;
      continue;
    }
    open = null;
    if (isHeading && (!listed || isStepHeading(block) || STEP_NUMBER.test(block.text))) {
      const step = { ...stepFrom(block.text.replace(STEP_NUMBER, "")), at: block.line };
      reading.steps.push(step);
      open = { step, level: block.level };
    } else if (isItem(block)) reading.steps.push({ ...stepFrom(block.text), at: block.line });
    else if (block.kind === "code" && last) last.text += `\n${block.raw}`;
    else if (listed || headed || block.kind === "table") keepAside(reading, [block]);
    else
      for (const { text, at } of linesOf(block)) reading.steps.push({ ...stepFrom(text.replace(STEP_NUMBER, "")), at });
  }
}

function readFiles(reading: Reading, block: Block): void {
  const rows = linesOf(block);
  let more = false;
  for (const [i, { text, at }] of rows.entries()) {
    const isTableHead = /^\|[\s:|-]+$/.test(rows[i + 1]?.text ?? "");
    const found = pathsIn(text);
    // A bare word is a file's name only where one is expected.
    const expected = isItem(block) ? i === 0 : block.kind !== "heading" && !isTableHead;
    const paths = found.paths.filter((path) => expected || /[./\\]\S/.test(path));
    reading.files.push(...paths.map((path) => ({ text: path, at })));
    more ||= found.more || paths.length < found.paths.length;
  }
  if (!more) return;
  if (reading.files.some(({ at }) => Number(at) >= block.line))
    reading.notes.push({ text: block.text, at: block.line });
  else keepAside(reading, [block]);
}

function readSection(reading: Reading, part: Part, blocks: Block[]): void {
  const [first] = blocks;
  if (!first) return;
  if (part === "steps") readSteps(reading, blocks);
  else if (part === "files") for (const block of blocks) readFiles(reading, block);
  else if (part === "goal") {
    const text = blocks.length === 1 ? first.text : rawOf(blocks);
    const quoted = text.split("\n").every((line) => line.startsWith(">"));
    reading.goal.push({ text: quoted ? text.replace(/^> ?/gm, "") : text, at: first.line });
  } else {
    for (const block of blocks) {
      const text = isItem(block) ? block.text.replace(/^\[ ?\] /, "") : block.kind === "code" ? block.text : block.raw;
      if (text.trim() !== "") reading[part].push({ text, at: block.line });
    }
  }
}

/** Where no heading announces the steps, they are the numbered or ticked items, or else the only list there is. */
function takeLooseSteps(reading: Reading, loose: Section[]): void {
  const items = loose.flatMap(({ blocks }) => blocks.filter(isItem));
  const marked = items.filter(({ kind, text }) => kind === "numbered" || CHECKBOX.test(text));
  const onlyList = loose.filter(({ blocks }) => blocks.some(isItem)).length === 1;
  const steps = new Set(marked.length > 0 || !onlyList ? marked : items);
  readSteps(reading, [...steps]);
  for (const section of loose) section.blocks = section.blocks.filter((block) => !steps.has(block));
}

/** Reads a plan as people write one. What has no place in it goes to its notes. */
export function readMarkdown(markdown: string, name: string): Reading {
  const reading = emptyReading(async (at, part) => `${name}${typeof at === "number" ? `, line ${at}` : ""}: "${part}"`);
  const sections = sectionsOf(blocksOf(markdown.replace(OURS, ""), planLabel));
  for (const { part, blocks } of sections) if (part) readSection(reading, part, blocks);
  const loose = sections.filter(({ part }) => !part);
  if (reading.steps.length === 0) takeLooseSteps(reading, loose);

  for (const { heading, blocks } of loose) {
    const isTitle = heading?.level === 1 && heading === sections[1]?.heading;
    if (heading && isTitle) {
      const text = heading.text.replace(TITLE_PREFIX, "");
      if (text) reading[reading.goal.length === 0 ? "goal" : "notes"].push({ text, at: heading.line });
    }
    keepAside(reading, heading && !isTitle ? [heading, ...blocks] : blocks);
  }
  return reading;
}
