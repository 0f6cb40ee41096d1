import { listSome, plural } from "../base/text/list.ts";
import { oneLine } from "../base/text/safe.ts";
import { ago } from "../base/text/time.ts";
import type { Context } from "../ledger/context.ts";
import { resumeOf } from "../resume/resume.ts";
import { estimateTokens } from "../resume/tokens.ts";
import { ageOf } from "../work/chats/ledger/read.ts";
import type { Work } from "../work/lifecycle/latest.ts";
import { type Chat, lines } from "./chat.ts";
import { bytesOf, MAX_REPLY } from "./deliver.ts";

/** About as much as a hook's reply holds. */
const HANDOFF_BUDGET = 2800;
const NOTICE_BUDGET = 140;

export const BACKGROUND =
  "Agentpack: an earlier chat left work unfinished here. This is background: go on with it if the user asks you to, and ignore it if they want something else.";
export const GO_ON = "Agentpack: this is the latest work here, which the user asks you to go on with.";

/** What decides a chat's greeting. */
export type Greeted = Pick<Chat, "ctx" | "task" | "away" | "ledger" | "summary" | "others" | "delegated" | "inTime">;

async function packed(ctx: Context, about: string | undefined, lead: string | undefined): Promise<string> {
  let budget = Math.min(HANDOFF_BUDGET, ctx.config.defaultBudget) - (lead ? estimateTokens(lead) + 1 : 0);
  const layOut = await resumeOf(ctx, { chat: about });
  for (;;) {
    const text = lines(lead, (await layOut(Math.max(budget, 100))).markdown);
    // Some scripts take more bytes for a token than others.
    if (bytesOf(text) <= MAX_REPLY - 300 || budget <= 100) return text;
    budget = Math.floor((budget * (MAX_REPLY - 500)) / bytesOf(text));
  }
}

/** What needs no look at the files, for when that takes too long. */
async function hurried({ ctx, task, ledger }: Greeted, about: string | undefined, lead: string | undefined) {
  const passport = ledger && !task?.passport.automatic ? task?.passport : undefined;
  const parts = passport && [
    `Objective: ${passport.objective}`,
    ...passport.constraints.map((text) => `Constraint: ${text}`),
    ...passport.nextActions.map((text) => `Next: ${text}`),
  ];
  const note = "Agentpack had no time to check the files. Run `agentpack resume` for the rest.";
  const story = await (await import("../resume/story/section.ts")).storyAlone(ctx, task, about, 1300);
  return ctx.redact(lines(lead, note, ...(parts ?? []).map((line) => oneLine(line, 1500)), story));
}

/** The full handoff of the chat's task, or of the work of the chat that it is `about`. */
export async function handoff(chat: Greeted, about: string | undefined, lead?: string): Promise<string> {
  const ctx = { ...chat.ctx, task: chat.ledger ?? undefined, writes: false };
  return (await chat.inTime(packed(ctx, about, lead))) ?? hurried(chat, about, lead);
}

/** A new chat may be about anything, so it hears only who is at work, or that there is something to pick up. */
export function notice(ctx: Context, { chat, busy, unfinished }: Work): string {
  const worded = (room: number): string => {
    const about = (subject: string) => (subject ? `: "${oneLine(subject, room)}"` : "");
    const [other] = busy.toReversed();
    if (!other) {
      const when = `${oneLine(chat.client, 12)}, ${ago(ageOf(ctx, chat.at))}`;
      return `Agentpack: the last chat here (${when}${unfinished ? ", unfinished" : ""})${about(chat.subject)}. To go on with it, run \`agentpack resume\`.`;
    }
    const who =
      busy.length > 1 ? `${plural(busy.length, "other chat")} are` : `another chat (${oneLine(other.client, 12)}) is`;
    const paths = [...new Set(busy.flatMap(({ edits }) => edits.map(({ path }) => path)).reverse())];
    const files =
      paths.length > 0 ? ` It is changing ${oneLine(listSome(paths, Math.ceil(room / 20)), 2 * room)}.` : "";
    return `Agentpack: ${who} at work in this folder right now${about(other.subject)}.${files} Leave that work alone, unless the user asks you to take it over.`;
  };
  return ctx.redact([80, 40, 20].map(worded).find((text) => estimateTokens(text) <= NOTICE_BUDGET) ?? worded(8));
}
