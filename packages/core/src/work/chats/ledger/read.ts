import { AgentpackError } from "../../../base/error.ts";
import { oneLine } from "../../../base/text/safe.ts";
import { memoryChats } from "../../../ledger/chats-in-memory.ts";
import type { Context } from "../../../ledger/context.ts";
import { checksum, readSealed } from "../../../ledger/stamp.ts";
import { byTime, type Entry, isEntry } from "../../../model/chat-entries.ts";
import type { LedgerEvent } from "../../../model/events/all.ts";
import type { ChatStore } from "../../../model/ports/chats.ts";
import { type ChatSummary, rankedAt, summaryOf } from "./summary.ts";

/** The view that lists all chats. A store that rewrites a chat's text must remove it, since it quotes that clipped. */
export const CHAT_INDEX = "index.json";
/** Change it whenever a summary's fields do. */
export const INDEX_KIND = "chats 2";
export const DAY_MS = 24 * 3_600_000;

/** For a store that keeps no chats. Its pack's `histories` live as long as the pack does, and so stand for it. */
const standIns = new WeakMap<Context["histories"], ChatStore>();

export function chatStore({ store, histories }: Context): ChatStore {
  if (store.chats) return store.chats;
  const chats = standIns.get(histories) ?? memoryChats();
  standIns.set(histories, chats);
  return chats;
}

/** A client's id for a chat, as a name that is safe for a folder on any system. */
export const chatId = (given: string): string =>
  /^[\w-]{1,100}$/.test(given) ? given : `${given.replace(/[^\w-]+/g, "-").slice(0, 60)}-${checksum(given)}`;

/** A client that gives no id has one chat in each worktree. */
export const ownChatId = ({ chat, client = "unknown", store }: Context): string =>
  chatId(chat ?? (store.worktree === "." ? client : `${client}-${store.worktree}`));

export const ageOf = (ctx: Context, ts: string): number => ctx.now().getTime() - Date.parse(ts);

export const isExpired = (ctx: Context, chat: ChatSummary): boolean =>
  ageOf(ctx, rankedAt(chat)) > (ctx.config.chats.keepDays ?? Number.POSITIVE_INFINITY) * DAY_MS;

/** Oldest first, each once. `pick` spares the checking of entries that are not wanted. */
export async function readEntries(
  ctx: Context,
  chat: string,
  pick: (events: LedgerEvent[]) => LedgerEvent[] = (events) => events,
): Promise<Entry[]> {
  const events = pick((await chatStore(ctx).read(chat)).events);
  return [...new Map(events.filter(isEntry).map((entry) => [entry.id, entry])).values()].sort(byTime);
}

/** Every chat's summary as it is stored, the latest last. */
export async function readIndex(ctx: Context): Promise<ChatSummary[]> {
  const chats = chatStore(ctx);
  const saved = readSealed((await chats.readView(CHAT_INDEX)) ?? "", INDEX_KIND) as ChatSummary[] | null;
  const summaries = saved ?? [];
  if (!saved) for (const id of await chats.list()) summaries.push(summaryOf(id, await readEntries(ctx, id)));
  return summaries.sort((a, b) => (rankedAt(a) < rankedAt(b) ? -1 : Number(rankedAt(a) > rankedAt(b))));
}

/** The chats of all worktrees, the latest last. One that has expired or is withheld from the caller tells nothing. */
export async function readChats(ctx: Context): Promise<ChatSummary[]> {
  const mute = (chat: ChatSummary): ChatSummary => {
    const tasks = Object.fromEntries(Object.keys(chat.tasks).map((task) => [task, ""]));
    return { ...chat, tells: false, subject: "", tasks };
  };
  return (await readIndex(ctx)).map((chat) => (ctx.withoutChats || isExpired(ctx, chat) ? mute(chat) : chat));
}

export const isHere = ({ store }: Context, chat: ChatSummary): boolean =>
  chat.worktree === store.worktree && !chat.foreign;

export function findChat(chats: ChatSummary[], typed: string): ChatSummary {
  const exact = chats.filter(({ id }) => id === chatId(typed));
  const [chat, second] = exact.length > 0 ? exact : chats.filter(({ id }) => id.startsWith(typed));
  if (chat && !second) return chat;
  const latest = chats
    .filter(({ tells }) => tells)
    .slice(-5)
    .map(({ id }) => id);
  const hint = latest.length > 0 ? `The latest are ${latest.reverse().join(", ")}.` : "No chat is kept here.";
  throw new AgentpackError(
    chat ? "ambiguous-id" : "unknown-id",
    `"${oneLine(typed, 80)}" fits ${chat ? "several chats" : "no chat"}.`,
    hint,
  );
}
