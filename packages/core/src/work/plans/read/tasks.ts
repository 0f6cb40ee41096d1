import { type Block, isItem, LABEL_LEVEL } from "../../../base/text/markdown.ts";
import type { StepStatus } from "../../../model/events/plans.ts";
import type { PlanStep } from "../../../model/plan.ts";
import { CHECKBOX, statusNamed, stepFrom } from "./marks.ts";
import { isFileName, pathsIn } from "./paths.ts";
import { type Entry, partNamed } from "./reading.ts";

/** A heading such as `Task 3: …`, with all that stands under it. */
export interface Task {
  heading: Block;
  body: Block[];
}

const TASK =
  /^[^\p{L}\d]*(?:\[[ x]\] )?(?:\d+[.)] )?\**(?:(task)|phase|stage|milestone|chunk|change|unit|[UT](?=\d+[.:]))[ -]?\d+/iu;
const DONE = /(?<!not |\p{L})(?:DONE|COMPLETED?)\W*$|[-–—:] (?:[Dd]one|[Cc]ompleted?)$|[✅✔✓]|^~~.*~~$/u;
const STATUS = /^\W*status\W+([\p{L} _-]*\p{L})\W*$/iu;
const BOX = /^[ \t>]*(?:[-*+]|\d+[.)])? *(\[[ x~/!]\] .+)/i;
/** A longer text is summed up in its step, so that a resume has room for the steps after it. */
const MAX_WHOLE = 600;
const MAX_OUTLINE = 4000;

const isTask = ({ kind, text }: Block): boolean => kind === "heading" && TASK.test(text);
const rowsOf = (blocks: Block[]): string[] =>
  blocks.flatMap(({ kind, raw }) => (kind === "code" ? [] : raw.split("\n")));

/** The tasks of a plan, or its phases where they hold no tasks. */
export function tasksIn(blocks: Block[]): Task[] {
  const tasks: Task[] = [];
  for (let at = 0; at < blocks.length; at++) {
    const heading = blocks[at] as Block;
    if (!isTask(heading)) continue;
    let end = at + 1;
    while (end < blocks.length && !(blocks[end]?.kind === "heading" && Number(blocks[end]?.level) <= heading.level))
      end++;
    const body = blocks.slice(at + 1, end);
    const named = (block: Block) => isTask(block) && TASK.exec(block.text)?.[1] !== undefined;
    // A title such as "Phase 2: Billing" names the whole plan.
    const isTitle =
      heading.level === 1 && !blocks.some((other) => other !== heading && other.level === 1 && isTask(other));
    if (isTitle || (!named(heading) && body.some(named))) continue;
    tasks.push({ heading, body });
    at = end - 1;
  }
  return tasks;
}

function statusOf(heading: string, rows: string[], boxes: string[]): StepStatus {
  const said = rows.map((row) => statusNamed(STATUS.exec(row)?.[1] ?? "")).find(Boolean);
  const states = boxes.map((box) => stepFrom(box).status);
  if (DONE.test(heading)) return "completed";
  if (said && said !== "pending") return said;
  if (states.every((state) => state === "pending")) return "pending";
  return states.every((state) => state === "completed") ? "completed" : "in-progress";
}

/** A task as a step. `whole` is false if its text holds only the task's checkboxes or subheadings. */
export function stepOf({ heading, body }: Task): { step: PlanStep; whole: boolean } {
  const { text, status, role } = stepFrom(heading.text);
  const rows = rowsOf(body);
  const boxes = rows.flatMap((row) => BOX.exec(row)?.[1] ?? []);
  const all = body.map(({ raw }) => raw).join("\n");
  const whole = all.length <= MAX_WHOLE;
  const numbered = rows.flatMap((row) => /^(?:#+ |\*\*)((?:step )?\d.*?)\**$/i.exec(row)?.[1] ?? []);
  const outline = (boxes.length > 0 ? boxes : numbered).map((row) => `- ${row}`).join("\n");
  const below = whole ? all : outline.length <= MAX_OUTLINE ? outline : "";
  const state = status === "pending" ? statusOf(heading.text, rows, boxes) : status;
  return { step: { text: `${text}\n${below}`.trim(), status: state, role }, whole };
}

/** The files that a task lists under a label of its own. Those outside the worktree are none of the plan's. */
export function filesOf({ body }: Task): Entry[] {
  let listing = false;
  return body.flatMap((block, at) => {
    const inline = isItem(block) && /^\W*files?\W*:\W*?(?=`|$)(.*)/is.exec(block.text)?.[1];
    if (block.kind === "heading") listing = partNamed(block.text) === "files";
    else if (isItem(block) ? CHECKBOX.test(block.text) : body[at - 1]?.level !== LABEL_LEVEL) listing = false;
    const text = inline || (listing && block.kind !== "heading" && block.kind !== "code" ? block.text : "");
    const paths = text.split("\n").flatMap((row) => pathsIn(row).paths);
    return paths
      .filter((path) => isFileName(path) && !/^[~$\\]|\.\.[/\\]|[<:]/.test(path))
      .map((text) => ({ text, at: block.line }));
  });
}
