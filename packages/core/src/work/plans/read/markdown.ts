import { withoutComments } from "../../../base/text/comments.ts";
import { type Block, blocksOf, isItem, LABEL_LEVEL, type LabelReader } from "../../../base/text/markdown.ts";
import { piecesOf } from "../../../base/text/pieces.ts";
import { CHECKBOX, stepFrom } from "./marks.ts";
import { pathsIn } from "./paths.ts";
import {
  type Entry,
  emptyReading,
  MAX_ENTRY_CHARACTERS,
  type Part,
  partHeaded,
  partNamed,
  type Reading,
} from "./reading.ts";
import { filesOf, stepOf, type Task, tasksIn } from "./tasks.ts";

interface Section {
  heading?: Block;
  part?: Part;
  blocks: Block[];
}

const STEP_HEADING = /^\**step\s*\d+\b/i;
const STEP_NUMBER = /^(?:step\s*)?\d+(?:[.:)]|\s[-–—])\s+(?=\S)/i;
const TITLE_PREFIX = /^(?:implementation[ _]|task )?plan(?:\s*[:–—-]\s*|$)/i;

/** What an export adds to the plan. */
const OURS = /(?<=^# .*\n\n)> The plan is stale: .*/;
const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ #-]).*\n|\n)*?---$/m;
/** A heading under which a list may be the steps. */
const ABOUT_WORK = /\b(?:plan|steps|tasks|approach|implementation|changes|work|fix|solution|to ?do|phase|part|how)\b/i;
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
      // A label with its value on the same line ends there, unless a list follows.
      const [value] = section.blocks;
      const ended = section.heading?.level === LABEL_LEVEL && value?.line === section.heading.line;
      if (ended && block.kind === "paragraph" && (block.line > value.line + 1 || /^\*\*[^*]+:/.test(block.text))) {
        section = { blocks: [] };
        sections.push(section);
      }
      section.blocks.push(block);
      continue;
    }
    const isTitle = block === blocks[0] && block.level === 1 && TITLE_PREFIX.test(block.text);
    const deeper = block.level > (section.heading?.level ?? LABEL_LEVEL);
    // "### 2. Tests" under "## Steps" is a step, whatever it is called.
    const isStep = section.part === "steps" && deeper && STEP_NUMBER.test(block.text);
    const part = isTitle || isStep ? undefined : (block.level % LABEL_LEVEL > 1 ? partHeaded : partNamed)(block.text);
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

function addNotes(reading: Reading, text: string, at: number): void {
  for (const piece of piecesOf(text, MAX_ENTRY_CHARACTERS)) reading.notes.push({ text: piece, at });
}

function keepAside(reading: Reading, blocks: Block[]): void {
  const at = blocks[0]?.line;
  if (at === undefined) return;
  addNotes(reading, rawOf(blocks), at);
  reading.unplaced.push(`line ${at}`);
}

function readTask(reading: Reading, task: Task): void {
  const { step, whole } = stepOf(task);
  reading.steps.push({ ...step, at: task.heading.line });
  if (!whole) addNotes(reading, rawOf([task.heading, ...task.body]), task.heading.line);
  for (const file of filesOf(task)) if (!reading.files.some(({ text }) => text === file.text)) reading.files.push(file);
}

function readSteps(reading: Reading, blocks: Block[]): void {
  const listed = blocks.some(isItem);
  // Beside a numbered list, plain bullets are remarks.
  const ordered = blocks.some(({ kind }) => kind === "numbered");
  const isRemark = ({ kind, text }: Block) => ordered && kind === "bullet" && !CHECKBOX.test(text);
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
    } else if (isItem(block) && !isRemark(block)) reading.steps.push({ ...stepFrom(block.text), at: block.line });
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

/** Where no heading announces the steps, they are the checkboxes, and the numbered items or the only list that is about work. */
function takeLooseSteps(reading: Reading, loose: Section[], title: Block | undefined): void {
  const items = loose.flatMap(({ heading, blocks }) => {
    const related = !heading || heading === title || ABOUT_WORK.test(heading.text.replace(/\(.*\)/, ""));
    return blocks.filter((block) => isItem(block) && (related || CHECKBOX.test(block.text)));
  });
  const marked = items.filter(({ kind, text }) => kind === "numbered" || CHECKBOX.test(text));
  const onlyList = loose.filter(({ blocks }) => blocks.some(isItem)).length === 1;
  const steps = new Set(marked.length > 0 || !onlyList ? marked : items);
  readSteps(reading, [...steps]);
  for (const section of loose) section.blocks = section.blocks.filter((block) => !steps.has(block));
}

/** Reads a plan as people write one. What has no place in it goes to its notes. */
export function readMarkdown(markdown: string, name: string): Reading {
  const reading = emptyReading(async (at, part) => `${name}${typeof at === "number" ? `, line ${at}` : ""}: "${part}"`);
  const text = withoutComments(markdown.replace(OURS, ""));
  const front = FRONT_MATTER.exec(text.slice(0, 20_000));
  const about = front?.index === 0 && !/^(?:steps|goal|files):/im.test(front[0]) ? front[0] : "";
  addNotes(reading, about.slice(4, -4), 2);
  const all = blocksOf(about.replace(/.+/g, "") + text.slice(about.length), planLabel);
  const title = all.find(({ level }) => level === 1);
  const found = tasksIn(all);
  // One heading such as "Phase 2 (later)" does not outweigh a list of steps.
  const listed = sectionsOf(all).some(({ part, blocks }) => part === "steps" && blocks.slice(0, 1).some(isItem));
  const tasks = found.length > 1 || !listed ? found : [];
  const taken = new Set(tasks.flatMap(({ heading, body }) => [heading, ...body]));
  const sections = sectionsOf(all.filter((block) => !taken.has(block)));
  for (const section of sections) {
    if (section.part === "steps" && tasks.length > 0) {
      section.part = undefined;
      if (section.blocks.length === 0 || section.blocks[0] === section.heading) section.heading = undefined;
    }
    if (section.part) readSection(reading, section.part, section.blocks);
  }
  for (const task of tasks) readTask(reading, task);
  const loose = sections.filter(({ part }) => !part);
  if (reading.steps.length === 0) takeLooseSteps(reading, loose, title);

  for (const { heading, blocks } of loose) {
    const isTitle = heading === title;
    if (heading && isTitle) {
      const text = heading.text.replace(TITLE_PREFIX, "");
      if (text) reading[reading.goal.length === 0 ? "goal" : "notes"].push({ text, at: heading.line });
    }
    keepAside(reading, heading && !isTitle ? [heading, ...blocks] : blocks);
  }
  return reading;
}
