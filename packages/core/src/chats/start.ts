import { automaticCheckpoint } from "../checkpoints/automatic.ts";
import { readOutline } from "../ledger/outline.ts";
import { taskChanges } from "../passport/changes.ts";
import { resume } from "../resume/resume.ts";
import { estimateTokens } from "../resume/tokens.ts";
import { listSome } from "../text/list.ts";
import { oneLine } from "../text/safe.ts";
import type { Chat } from "./chat.ts";
import type { Advice } from "./methods.ts";
import { hasContent, isOwn, updateTrail } from "./trail.ts";
import { minuteOf, trailLines } from "./wording.ts";

/** An estimate is never below a quarter of the characters, so this leaves room for the edited files in a hook's reply. */
const RESUME_BUDGET = 2150;
const POINTER_BUDGET = 95;

/** A new chat may be about anything, so it hears only that there is something to pick up. */
async function pointers({ ctx, trails }: Chat): Promise<string> {
  const recent = trails.filter((trail) => hasContent(trail) && !isOwn(ctx, trail)).reverse();
  if (recent.length === 0) {
    const { events } = await readOutline(ctx, null);
    const known = events.some(({ type }) => ["decision", "dead-end", "note", "state-changed"].includes(type));
    return known ? "Agentpack holds records of earlier work here: `agentpack resume`." : "";
  }
  let text = "Recent chats here (unverified; `agentpack resume` shows the latest):";
  for (const { client, at, requests, edited } of recent.slice(0, 3)) {
    const line = (max: number) =>
      `\n- ${oneLine(client, 12)} ${minuteOf(at).slice(5)}: ${oneLine(requests[0]?.text ?? `edited ${edited.at(-1) ?? "nothing"}`, max)}`;
    text += [60, 20].map(line).find((next) => estimateTokens(text + next) <= POINTER_BUDGET) ?? "";
  }
  return text;
}

async function fullResume({ ctx, ledger }: Chat): Promise<string> {
  // Both parts look at the same moment, and walk the tree once.
  let scanning: ReturnType<typeof ctx.workspace.files.scan> | undefined;
  const scan = () => {
    scanning ??= ctx.workspace.files.scan();
    return scanning;
  };
  const shared = { ...ctx, workspace: { ...ctx.workspace, files: { ...ctx.workspace.files, scan } } };
  const { markdown } = await resume(shared, { budget: Math.min(RESUME_BUDGET, ctx.config.defaultBudget) });
  const changes = ledger ? await taskChanges(shared, (await readOutline(ctx, ledger)).events) : null;
  return changes?.length ? `${markdown}Edited for this task so far: ${ctx.redact(listSome(changes, 14))}\n` : markdown;
}

/** What needs no look at the files, for when that takes too long. */
async function passportAlone({ ctx }: Chat, passport: Chat["passport"]): Promise<string> {
  const lines = passport && [
    `Objective: ${passport.objective}`,
    ...passport.constraints.map((text) => `Constraint: ${text}`),
    ...passport.nextActions.map((text) => `Next: ${text}`),
  ];
  const note = "Agentpack had no time to check the files. Run `agentpack resume` for the rest.";
  return ctx.redact([note, ...(lines ?? []).map((line) => oneLine(line, 1500))].join("\n"));
}

async function greeting(chat: Chat, continues: boolean): Promise<string> {
  const { passport, away, trail } = chat;
  if (passport && away) {
    const line = `Agentpack's task "${oneLine(passport.title, 80)}" is on ${oneLine(passport.branch ?? "a detached HEAD", 80)}, and this worktree is not, so nothing is gated or recorded for it.`;
    return continues && hasContent(trail) ? [line, "This chat (unverified):", ...trailLines(trail)].join("\n") : line;
  }
  if (!passport && !(continues && hasContent(trail))) return pointers(chat);
  return (await chat.inTime(fullResume(chat))) ?? passportAlone(chat, passport);
}

export async function onStart(chat: Chat, source: string): Promise<Advice> {
  const { ctx, ledger } = chat;
  const context = await greeting(chat, source === "compact" || source === "resume");
  // The model has forgotten what it was told about each file.
  await chat.update((trail) => Object.assign(trail, { touched: [], tokensSpent: 0 }));
  for (const { id, skipped } of chat.passport ? chat.trails : []) {
    if (skipped.length > 0 && context.includes("ran out of time"))
      await updateTrail({ ...ctx, chat: id }, (trail) => trail.skipped.splice(0));
  }
  // Later edits are saved as changes to this.
  await chat.inTime(automaticCheckpoint(ctx, ledger, `${ctx.client} hook`, "At the chat's start"));
  return { context };
}
