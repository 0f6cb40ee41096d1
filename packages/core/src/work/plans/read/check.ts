import { AgentpackError, type ErrorCode } from "../../../base/error.ts";
import { oneLine, plainText } from "../../../base/text/safe.ts";
import type { Context } from "../../../ledger/context.ts";
import type { PlanContent } from "../../../model/plan.ts";
import { lookAt } from "../staleness.ts";
import { type Entry, MAX_ENTRY_CHARACTERS, type Part, type Position, type Reading } from "./reading.ts";

const MOST: Record<Part, number> = {
  goal: 50,
  assumptions: 100,
  files: 200,
  steps: 100,
  risks: 100,
  validation: 100,
  notes: 300,
};
const MAX_PLAN_BYTES = 256 * 1024;
const SHORTEN = "Shorten the plan, or split the work into several tasks. Nothing was written.";
const CORRECT = "Correct that value and try again. Nothing was written.";

/** Text as markdown can hold it, so that an export loses nothing. */
const tidy = (text: string): string =>
  plainText(text)
    .replaceAll("\u00A0", " ")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();

/** A plan is a document, so its paths start at the worktree's top, unless one exists only from the working directory. */
async function resolveFile(ctx: Context, typed: string): Promise<string> {
  const { files, root, dir } = ctx.workspace;
  if (dir === "." || /^(?:[/\\]|\.\.[/\\]|[a-z]:[/\\])/i.test(typed)) return files.resolve(typed);
  const fromTop = await files.resolve(`${root}/${typed}`);
  const [atTop, here] = await lookAt(ctx, [fromTop, `${dir}/${fromTop}`]);
  return atTop === null && here !== null ? files.resolve(typed) : fromTop;
}

/** Holds a reading to a plan's limits. A plan without a goal takes the task's objective. */
export async function checkPlan(ctx: Context, reading: Reading, objective: string): Promise<PlanContent> {
  async function refuse(code: ErrorCode, at: Position, part: Part, problem: string, hint: string): Promise<never> {
    throw new AgentpackError(code, `${await reading.subject(at, part)} ${problem}.`, hint);
  }
  let bytes = 0;
  async function checked<Item extends Entry>(part: Part, entries: Item[]): Promise<Item[]> {
    const surplus = entries[MOST[part]];
    if (surplus) await refuse("over-limit", surplus.at, part, `is over the limit of ${MOST[part]} ${part}`, SHORTEN);
    const tidied = entries.map((entry) => ({ ...entry, text: tidy(entry.text) }));
    for (const { text, at } of tidied) {
      bytes += new TextEncoder().encode(text).length;
      if (text === "") await refuse("invalid-input", at, part, "is empty", CORRECT);
      if (text.length > MAX_ENTRY_CHARACTERS)
        await refuse("over-limit", at, part, "is over the limit of 8,000 characters", SHORTEN);
      if (bytes > MAX_PLAN_BYTES)
        await refuse("over-limit", at, part, "takes the plan over its limit of 256 KiB", SHORTEN);
    }
    return tidied;
  }
  const texts = async (part: Part) => (await checked<Entry>(part, reading[part])).map(({ text }) => text);

  if (reading.steps.length === 0) {
    const hint = 'List the steps under a "Steps" heading, or in JSON as {"goal": "…", "steps": ["…"]}.';
    await refuse("invalid-input", ["steps"], "steps", "is missing or empty", hint);
  }
  const files = new Set<string>();
  for (const { text, at } of await checked("files", reading.files)) {
    if (text.includes("\n") || text.length > 1000)
      await refuse("invalid-input", at, "files", "is not one path", CORRECT);
    try {
      files.add(await resolveFile(ctx, text));
    } catch (error) {
      if (!(error instanceof AgentpackError) || error.code !== "outside-worktree") throw error;
      await refuse(error.code, at, "files", `names ${oneLine(text, 200)}, which is outside this worktree`, error.hint);
    }
  }
  return {
    goal: (await texts("goal")).join("\n") || tidy(objective),
    assumptions: await texts("assumptions"),
    files: [...files],
    steps: (await checked("steps", reading.steps)).map(({ text, status, role }) => ({ text, status, role })),
    risks: await texts("risks"),
    validation: await texts("validation"),
    notes: await texts("notes"),
  };
}
