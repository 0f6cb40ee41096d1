import { AgentpackError } from "../../base/error.ts";
import { decodeText } from "../../base/text/decode.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import { isEvent, type LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { BlamedLine } from "../../model/ports/workspace.ts";
import type { ChatSummary } from "../chats/ledger/summary.ts";
import { smallFile } from "../chats/lines.ts";
import { readableChats, type Turn, turnReader } from "../chats/turns.ts";
import { findRecords } from "../search/find.ts";
import { openFile } from "../sources/open-file.ts";
import { attribute } from "./attribute.ts";
import { editsOf, linesOf } from "./authors.ts";
import { type Edit, editFinder } from "./edits.ts";
import { type TestRun, telling, testsByContent, testsInChat } from "./tested.ts";

/** Lines in a row that have one story. */
export interface WhyLines {
  from: number;
  to: number;
  /** Null where no recorded turn wrote them. */
  turn: string | null;
  /** The commit that holds them in today's history. Null while they are not committed, and where git cannot say. */
  commit: { id: string; subject: string } | null;
  /** The last pass and the last failure on these lines, whoever ran the tests, oldest first. */
  tests: TestRun[];
}

/** The turns and records behind a file's lines. */
export interface Why {
  path: string;
  /** Blank lines between two stories belong to neither. */
  lines: WhyLines[];
  turns: Turn[];
  /** Decisions and dead ends that name the file, or were recorded in one of the turns. The newest come first. */
  records: { id: string; type: string; ts: string; text: string; reason: string | null }[];
}

const MAX_RECORDS = 10;
const NEAR = 15;
/** Runs are looked for in this many of the newest tasks, and in those of this many of the latest chats. */
const RECENT = 5;

/** The ledgers that hold the latest runs, and the runs that followed the edits of these chats. */
async function ledgersWithRuns(
  ctx: Context,
  chats: Map<string, ChatSummary>,
  authors: Set<string>,
): Promise<LedgerId[]> {
  const [all, worktrees] = [await ctx.store.tasks(), await ctx.store.worktrees()];
  const near = [...chats.values()].filter(({ id }, at) => authors.has(id) || at >= chats.size - RECENT);
  const wanted = new Set([...near.flatMap(({ on }) => on), ...worktrees.map(({ current }) => current)]);
  return [null, ...all.toSorted().filter((id, at) => wanted.has(id) || at >= all.length - RECENT)];
}

async function recordsAbout(ctx: Context, names: string[], turns: Turn[]): Promise<Why["records"]> {
  const events: LedgerEvent[] = [];
  const options = { types: ["decision", "dead-end"], limit: 100 };
  const filesOf = ({ files }: LedgerEvent): string[] => (Array.isArray(files) ? files : []);
  for (const { event } of await findRecords(ctx, names.join(" "), options))
    if (filesOf(event).some((file) => names.includes(file))) events.push(event);
  const during = ({ ts, chat }: LedgerEvent) =>
    turns.some((turn) => turn.at <= ts && ts <= turn.endedAt && (chat ?? turn.chat) === turn.chat);
  const tasks = turns.some(({ task }) => task) ? await ctx.store.tasks() : [];
  for (const ledger of turns.length > 0 ? [null, ...tasks.filter((id) => turns.some(({ task }) => task === id))] : [])
    events.push(...(await readOutline(ctx, ledger)).events.filter((event) => !filesOf(event)[0] && during(event)));
  return events
    .filter((event) => isEvent(event, "decision") || isEvent(event, "dead-end"))
    .map(({ id, type, ts, text, reason }) => ({ id, type, ts, text, reason: reason ?? null }))
    .sort((a, b) => (a.ts < b.ts ? 1 : -1))
    .slice(0, MAX_RECORDS);
}

async function textOf(ctx: Context, path: string): Promise<string> {
  const bytes = await smallFile(ctx, path);
  if (!bytes) await openFile(ctx, path);
  const text = bytes && decodeText(bytes);
  if (text !== null && !text.includes("\0")) return text;
  const message = `${oneLine(path, 200)} is ${bytes ? "binary" : "too large"}, so its lines are not followed.`;
  throw new AgentpackError("invalid-input", message, "`agentpack log --file <path>` lists the turns that changed it.");
}

export async function why(ctx: Context, input: Input<"why">): Promise<Why> {
  const [, typed = input.file, first, last = first] = /^(.+?):(\d+)(?:-(\d+)|:\d+)?$/s.exec(input.file) ?? [];
  const path = await ctx.workspace.files.resolve(typed);
  const text = await textOf(ctx, path);
  const count = text.replace(/\n$/, "").split("\n").length;
  const [from, to] = first ? [Number(first), Math.min(Number(last), count)] : [1, count];
  if (from < 1 || from > to) {
    const message = `${oneLine(path, 200)} has no line ${first === last ? first : `${first}-${last}`}.`;
    throw new AgentpackError("invalid-input", message, `Give a line or a range within 1-${count}.`);
  }
  const blaming = ctx.workspace.repository.blame?.(path, from, to);
  const chats = await readableChats(ctx);
  const [find, lines] = [await editFinder(ctx, chats), linesOf(ctx, text)];
  const blamed = (await blaming) ?? new Map<number, BlamedLine>();
  const names = [...new Set([path, ...[...blamed.values()].map((line) => line.path)])];
  // Only the edits of these lines and of their neighbours can bear on the answer.
  const near = lines.filter(({ number }) => number >= from - NEAR && number <= to + NEAR);
  const bears = ({ hash }: Edit) => near.length > 4 * NEAR || near.some((line) => hash.includes(`+${line.hash}`));
  const edits = (await editsOf(ctx, find, names, lines, near)).filter(bears);
  // Git counts in whole seconds.
  const authors = attribute(lines, edits, "+", (at, { began }) => {
    const commit = blamed.get(lines[at]?.number ?? 0);
    return commit !== undefined && commit.time + 1000 <= Date.parse(began);
  });

  const read = turnReader(ctx, chats, { turns: new Set(authors.flatMap((edit) => edit?.turn ?? [])), tests: true });
  const known = [...new Set([...names, ...authors.flatMap((edit) => edit?.path ?? [])])];
  const ledgers = await ledgersWithRuns(ctx, chats, new Set(authors.flatMap((edit) => edit?.chat ?? [])));
  const testsOn = await testsByContent(ctx, ledgers, [path, ...known.slice(1)]);
  const found: WhyLines[] = [];
  const [turns, tested] = [new Map<string, Turn>(), new Map<Edit, WhyLines["tests"]>()];
  const story = ({ turn, commit, tests }: WhyLines) => JSON.stringify([turn, commit, tests]);
  for (const [at, { number }] of lines.entries()) {
    if (number < from || number > to) continue;
    const [edit, blame, before] = [authors[at], blamed.get(number), found.at(-1)];
    const spans = edit ? await read(edit.chat) : [];
    const turn = spans.find(({ turn }) => turn.id === edit?.turn)?.turn;
    if (turn) turns.set(turn.id, turn);
    if (edit && turn && !tested.has(edit)) tested.set(edit, testsInChat(edit, spans));
    const commit = blame ? { id: blame.commit, subject: ctx.redact(blame.subject) } : null;
    const tests = telling([...((edit && tested.get(edit)) ?? []), ...testsOn(number)]);
    const line = { from: number, to: number, turn: turn?.id ?? null, commit, tests };
    if (before && story(before) === story(line)) before.to = number;
    else found.push(line);
  }
  const all = [...turns.values()];
  return { path, lines: found, turns: all, records: await recordsAbout(ctx, known, all) };
}
