import type { Context } from "../../ledger/context.ts";
import { ageOf, chatId } from "./ledger/read.ts";
import { type ChatSummary, lastSeen } from "./ledger/summary.ts";

/** A chat that has been silent for longer was cut off, or waits for someone who has left. */
const QUIET_MS = 10 * 60_000;

/** Those that are in mid-turn right now. */
export async function chatsAtWork(ctx: Context, chats: ChatSummary[]): Promise<ChatSummary[]> {
  const busy = chats.filter((chat) => chat.state === "working" && chat.hookAt && ageOf(ctx, lastSeen(chat)) < QUIET_MS);
  const alive = await Promise.all(busy.map((chat) => (chat.process ? ctx.clients?.isRunning(chat.process) : null)));
  return busy.filter((_, at) => alive[at] !== false);
}

/** The chats that this call may come from. A hook announces each call of Agentpack just before the agent makes it. */
export function callingChats(ctx: Context, chats: ChatSummary[]): ChatSummary[] {
  const named = ctx.chat === undefined ? undefined : chatId(ctx.chat);
  if (named) return chats.filter(({ id }) => id === named);
  const announced = chats.filter(({ running }) => running?.calls && ageOf(ctx, running.at) < QUIET_MS);
  if (announced.length < 2) return announced;
  // Some clients put the chat's id into the environment of its commands.
  const values = new Set(Object.values(ctx.workspace.runner.environment()));
  const proven = announced.filter(({ id }) => values.has(id));
  return proven.length === 1 ? proven : announced;
}
