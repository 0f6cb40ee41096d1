import type { Context } from "../../ledger/context.ts";
import { byTime, type EditedLines, type Entry, type EntryOf } from "../../model/chat-entries.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { TurnEnding } from "../../model/happenings.ts";
import { isShortAnswer, onlyGoesOn } from "./going-on.ts";
import { isExpired, readEntries, readIndex } from "./ledger/read.ts";
import type { ChatSummary } from "./ledger/summary.ts";

/** A check that ran in a turn. `result` is what it showed, in brief. */
export interface TurnCheck {
  at: string;
  command: string;
  family: string;
  outcome: "passed" | "failed" | "unknown";
  result: string;
  /** A hook saw that it ran only some of the tests. */
  partial?: boolean;
}

/** A request, and all that followed until the next. */
export interface Turn {
  /** That of its first entry. `show` takes it. */
  id: string;
  chat: string;
  client: string;
  /** The task that the chat was on when the turn ended. */
  task: string | null;
  at: string;
  endedAt: string;
  /** The user's words. Null where they were not recorded, or have been forgotten. */
  request: string | null;
  /** The earlier request that a "yes", a "go on" or words typed in mid-turn belong to. */
  following: string | null;
  /** The agent's last words. */
  account: string | null;
  /** An edit outside the worktree has its whole path. */
  files: string[];
  /** The last run of each command. */
  checks: TurnCheck[];
  /** As git named them then. They may have been rewritten since. */
  commits: { id: string; subject: string }[];
  /** Pushes, pull requests and the like. */
  effects: string[];
  /** Null while it runs, and where it was cut off. */
  ending: TurnEnding | null;
}

/** A turn with the entries that it was made from. */
export interface Span {
  turn: Turn;
  entries: Entry[];
}

const BOOKKEEPING = new Set(["joined", "continues", "closed", "withheld"]);
const OUTCOMES = /^(?:\w+ (?:passed|failed|unknown)(?:, )?)+/;

export const linesIn = (entry: Entry): EditedLines[] => ("lines" in entry && entry.lines) || [];

export function checksIn(entry: Entry): TurnCheck[] {
  if (entry.type !== "step" || !entry.result) return [];
  const { ts: at, about: command, result, partial } = entry;
  return (OUTCOMES.exec(result)?.[0].split(", ") ?? []).filter(Boolean).map((pair) => {
    const [family = "", outcome] = pair.split(" ");
    return { at, command, family, outcome: outcome as TurnCheck["outcome"], result, ...(partial && { partial }) };
  });
}

function take(turn: Turn, entry: Entry): void {
  turn.endedAt = entry.ts;
  const paths = entry.type === "edit" ? entry.paths : linesIn(entry).map(({ path }) => path);
  for (const path of paths) if (!turn.files.includes(path)) turn.files.push(path);
  const checks = checksIn(entry);
  if (checks[0]) turn.checks = turn.checks.filter(({ command }) => command !== checks[0]?.command).concat(checks);
  if (entry.type === "effect") {
    const [, id, subject = ""] = (entry.kind === "commit" && /^commit (\S+) (.*)/.exec(entry.text)) || [];
    if (id) turn.commits.push({ id, subject });
    else turn.effects.push(entry.text);
  }
  if (entry.agent) return;
  if (entry.type === "said") turn.account = entry.text;
  if (entry.type === "ended") turn.ending = entry.how;
}

const leansOnEarlier = (request: EntryOf<"request">): boolean =>
  Boolean(request.while) || isShortAnswer(request.text) || (request.text.length < 100 && onlyGoesOn(request.text));

/** `subject` is that of the chat that this one goes on from. */
function split({ id: chat, client }: ChatSummary, entries: Entry[], subject: string | null): Span[] {
  const spans: Span[] = [];
  let task: string | null = null;
  for (const entry of entries) {
    const last = spans.at(-1);
    if (entry.type === "joined") task = entry.task;
    if (entry.type === "joined" && last && (!last.turn.ending || entry.via)) last.turn.task = task ?? last.turn.task;
    if (BOOKKEEPING.has(entry.type)) continue;
    // What was forgotten may have been a request, and the work after it must not pass for that of an earlier one.
    if (entry.type === "forgotten") subject = null;
    if (!last || entry.type === "request" || entry.type === "forgotten") {
      const request = entry.type === "request" ? entry.text : null;
      const following: string | null = entry.type === "request" && leansOnEarlier(entry) ? subject : null;
      subject = following ?? request;
      const [{ id, ts: at }, lists] = [entry, { files: [], checks: [], commits: [], effects: [] }];
      const turn = { id, chat, client, task, at, endedAt: at, request, following, account: null };
      spans.push({ turn: { ...turn, ...lists, ending: null }, entries: [entry] });
    } else last.entries.push(entry);
    take((spans.at(-1) as Span).turn, entry);
  }
  return spans.filter(({ turn }) => turn.request ?? turn.account ?? turn.files[0] ?? turn.checks[0] ?? turn.commits[0]);
}

/** The chats that the caller may read, by id, the latest last. */
export async function readableChats(ctx: Context): Promise<Map<string, ChatSummary>> {
  const chats = ctx.withoutChats ? [] : await readIndex(ctx);
  const expires = ctx.config.chats.keepDays !== undefined;
  return new Map(chats.filter((chat) => !(expires && isExpired(ctx, chat))).map((chat) => [chat.id, chat]));
}

/** The ids of the turns that are wanted whole. The others keep their requests, and with `tests` their runs of tests. */
interface Only {
  turns: Set<string>;
  tests?: boolean;
}

function within(events: LedgerEvent[], { turns, tests }: Only): LedgerEvent[] {
  let [wanted, begun] = [false, false];
  return events.sort(byTime).filter(({ id, type, result }) => {
    const begins = type === "request" || type === "forgotten";
    if (begins || turns.has(id)) wanted = turns.has(id);
    begun ||= wanted;
    return wanted || begins || BOOKKEEPING.has(type) || (tests && begun && String(result).includes("test "));
  });
}

/** A chat's turns, oldest first, and the number of the last entry that was read for them. */
export async function readTurns(
  ctx: Context,
  chat: ChatSummary,
  chats: Map<string, ChatSummary>,
  only?: Only,
): Promise<{ spans: Span[]; seq: number }> {
  const entries = await readEntries(ctx, chat.id, only && ((events) => within(events, only)));
  const seq = entries.reduce((last, entry) => Math.max(last, entry.seq), 0);
  const parent = chats.get(chat.parent ?? "");
  if (!parent) return { spans: split(chat, entries, null), seq };
  const began = entries.find(({ type }) => type === "request")?.ts ?? "";
  const earlier = split(parent, await readEntries(ctx, parent.id), null).map(({ turn }) => turn);
  const before = earlier.findLast(({ at }) => at <= began);
  const spans = split(chat, entries, before?.following ?? before?.request ?? null);
  // A fork's transcript begins with copies of its parent's turns.
  const asked = earlier.map(({ request }) => request);
  let from = 0;
  const own = spans.findIndex(({ turn, entries }) => {
    from = asked.indexOf(turn.request, from) + 1;
    return entries[0]?.via !== "transcript" || (from === 0 && turn.request !== null);
  });
  return { spans: own < 0 ? [] : spans.slice(own), seq };
}

/** Reads each chat at most once. */
export function turnReader(
  ctx: Context,
  chats: Map<string, ChatSummary>,
  only?: Only,
): (chat: string) => Promise<Span[]> {
  const read = new Map<string, Span[]>();
  return async (id) => {
    const chat = chats.get(id);
    if (chat && !read.has(id)) read.set(id, (await readTurns(ctx, chat, chats, only)).spans);
    return read.get(id) ?? [];
  };
}
