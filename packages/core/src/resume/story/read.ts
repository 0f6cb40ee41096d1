import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import type { Entry } from "../../model/chat-entries.ts";
import type { Task } from "../../model/folds/task.ts";
import { chatsAtWork } from "../../work/chats/activity.ts";
import { readMemory } from "../../work/chats/ledger/memory.ts";
import { ageOf, isExpired, isHere, readChats, readEntries } from "../../work/chats/ledger/read.ts";
import type { ChatSummary } from "../../work/chats/ledger/summary.ts";
import { RECENT_MS } from "../../work/lifecycle/before.ts";
import { catchUp } from "../../work/runs/catch-up.ts";
import { loadTask } from "../../work/tasks/select.ts";

/** An entry with the chat that it is from. It is `aside` where that chat was then on another task. */
export type Told = Entry & { chat: ChatSummary; aside?: boolean };

/** What the chats of one piece of work hold. */
export interface Story {
  /** One chat after another, each oldest first. */
  entries: Told[];
  chats: ChatSummary[];
  /** The chats of this worktree that are at work right now, whether they belong to the story or not. */
  busy: ChatSummary[];
  /** Later chats here about other things. */
  others: ChatSummary[];
  /** What hooks gave up on for lack of time. */
  skipped: string[];
  /** How many of its chats are too far back to be read. */
  unread: number;
}

const CHATS_READ = 10;

/** The chat that was here last, where a person has started a task after it and no chat has said anything since. */
async function chatBefore(ctx: Context, all: ChatSummary[], task: Task): Promise<ChatSummary[]> {
  const last = all.findLast((chat) => chat.tells && isHere(ctx, chat) && !(task.passport.id in chat.tasks));
  const { createdAt } = task.passport;
  if (!last || last.at > createdAt || Date.parse(createdAt) - Date.parse(last.at) > RECENT_MS) return [];
  const its = last.on.at(-1);
  return !its || (await loadTask(ctx, its)).passport.automatic ? [last] : [];
}

async function chatsOf(ctx: Context, all: ChatSummary[], task: Task | null, about?: string): Promise<ChatSummary[]> {
  const chosen = new Set(all.filter(({ id, tasks }) => id === about || (task && task.passport.id in tasks)));
  if (task && !task.passport.automatic && ![...chosen].some(({ tells }) => tells))
    for (const chat of await chatBefore(ctx, all, task)) chosen.add(chat);
  for (const { parent } of chosen) for (const chat of all) if (chat.id === parent) chosen.add(chat);
  return all.filter((chat) => chosen.has(chat) && !isExpired(ctx, chat) && !ctx.withoutChats);
}

/** A turn belongs to the task that the chat was on when it ended. What came after the task is no part of its story. */
function toldFor(task: Task | null, chat: ChatSummary, entries: Entry[]): Told[] {
  const id = task?.passport.id ?? "";
  const turns: { on: string | null; entries: Entry[] }[] = [{ on: null, entries: [] }];
  for (const entry of entries) {
    if (entry.type === "request") turns.push({ on: turns.at(-1)?.on ?? null, entries: [] });
    const turn = turns.at(-1);
    if (turn && entry.type === "joined") turn.on = turn.on === id && turn.entries.length > 0 ? id : entry.task;
    turn?.entries.push(entry);
    if (entry.type === "joined" && turn?.on !== entry.task) turns.push({ on: entry.task, entries: [] });
  }
  const last = id in chat.tasks && chat.on.at(-1) !== id ? turns.findLastIndex(({ on }) => on === id) : turns.length;
  return turns.slice(0, last + 1).flatMap(({ on, entries }) => {
    const aside = id in chat.tasks && on !== null && on !== id;
    return entries.map((entry) => ({ ...entry, chat, aside }));
  });
}

/** A fork's transcript begins with copies of its parent's turns. */
async function ownEntries(ctx: Context, { id, parent }: ChatSummary, chats: ChatSummary[]): Promise<Entry[]> {
  const entries = await readEntries(ctx, id);
  const first = chats.some((chat) => chat.id === parent) ? entries.findIndex(({ via }) => via !== "transcript") : 0;
  return entries.slice(Math.max(0, first));
}

/** A chat that was cut off has told only its hooks' part. A reader who cannot write does without the rest. */
async function readOn(ctx: Context, chats: ChatSummary[]): Promise<boolean> {
  let added = false;
  for (const chat of chats.filter(({ state, foreign }) => state !== "finished" && !foreign).slice(-3)) {
    const read = await catchUp(ctx, chat).catch((error) => {
      if (!(error instanceof AgentpackError)) throw error;
    });
    added ||= Boolean(read?.added.length);
  }
  return added;
}

/** The chats of a task and the one that it is `about`, with those that they go on from. */
export async function readStory(ctx: Context, task: Task | null, about: string | undefined): Promise<Story> {
  let all = await readChats(ctx);
  if (await readOn(ctx, await chatsOf(ctx, all, task, about))) all = await readChats(ctx);
  const whole = await chatsOf(ctx, all, task, about);
  const telling = whole.filter(({ tells }, at) => tells || at >= whole.length - 2);
  // The first chat has the goal.
  const chats = telling.filter((_, at) => at === 0 || at > telling.length - CHATS_READ);
  const told = await Promise.all(chats.map(async (chat) => toldFor(task, chat, await ownEntries(ctx, chat, chats))));
  const began = (entries: Told[]) => entries.findLast(({ type }) => type !== "closed" && type !== "joined")?.ts ?? "";
  const here = ctx.withoutChats ? [] : all.filter((chat) => isHere(ctx, chat));
  const busy = await chatsAtWork(ctx, here);
  const latest = chats.at(-1)?.at ?? "";
  const isNews = (chat: ChatSummary) => busy.includes(chat) || (chat.at > latest && ageOf(ctx, chat.at) < RECENT_MS);
  const memories = await Promise.all(chats.slice(-2).map(({ id }) => readMemory(ctx, id)));
  return {
    entries: told.sort((a, b) => (began(a) < began(b) ? -1 : Number(began(a) > began(b)))).flat(),
    chats,
    busy,
    others: here.filter((chat) => chat.tells && !whole.includes(chat) && isNews(chat)),
    skipped: [...new Set(memories.flatMap(({ skipped }) => skipped))],
    unread: telling.length - chats.length,
  };
}
