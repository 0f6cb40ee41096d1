import type { Context } from "../context.ts";
import { compareEvents, isEvent, type LedgerEvent } from "../ledger/events.ts";
import { inOrder, readHistory, withdrawals } from "../ledger/history.ts";
import { countsOf, isSearched, SEARCHED_TYPES, subjectOf } from "./documents.ts";
import {
  COUNTS,
  emptyIndex,
  hashOf,
  type Index,
  OutOfDate,
  type Progress,
  readIndex,
  saveIndex,
  shortHashOf,
  storedEvent,
} from "./index-files.ts";

/** Fewer new events and ledgers than this are quicker to read again than to save. */
const WORTH_INDEXING = 50;

function append(index: Index, ledger: number, event: LedgerEvent, subject: number): void {
  const { table, postings } = index;
  const record = table.id.length;
  let length = 0;
  for (const [term, count] of countsOf(event)) {
    const posting = record * COUNTS + Math.min(count, COUNTS - 1);
    if (!postings.get(term)?.push(posting)) postings.set(term, [posting]);
    length += count;
  }
  const json = JSON.stringify(event);
  index.events.push(json);
  table.ledger.push(ledger);
  table.type.push(SEARCHED_TYPES.indexOf(event.type));
  table.length.push(length);
  table.time.push(Date.parse(event.ts) || 0);
  table.id.push(hashOf(event.id));
  table.subject.push(subject);
  table.check.push(shortHashOf(json));
}

/** Takes in the next events of one ledger. */
async function take(ctx: Context, index: Index, ledger: number, events: LedgerEvent[]): Promise<void> {
  const { table } = index;
  const withdrawn = withdrawals(events);
  const keyOf = (text: string) => hashOf(`${ledger} ${text}`);
  const before = table.ledgers[ledger]?.last ? table.id.length : 0;
  const added = new Map<number, number>();
  const holderOf = (subject: number) =>
    added.get(subject) ?? (before ? table.subject.lastIndexOf(subject, before) : -1);

  for (const target of before ? withdrawn.keys() : []) {
    const hash = hashOf(target);
    const record = table.id.findLastIndex((id, i) => id === hash && table.ledger[i] === ledger);
    if (record < 0) continue;
    // The run that this one repeated stands again.
    if (SEARCHED_TYPES[table.type[record] ?? 0] === "evidence") throw new OutOfDate();
    table.length[record] = 0;
  }
  for (let event of events) {
    if (isEvent(event, "task-changed") && (event.set?.title ?? event.set?.objective) !== undefined) {
      const holder = holderOf(keyOf("task-created"));
      if (holder < 0) continue;
      const task = JSON.parse(await storedEvent(ctx, index, holder));
      event = { ...task, title: event.set?.title ?? task.title, objective: event.set?.objective ?? task.objective };
    }
    if (!isSearched(event) || (event.type === "evidence" && withdrawn.has(event.id))) continue;
    const about = subjectOf(event);
    const subject = about === null ? 0 : keyOf(about);
    if (subject) {
      const replaced = holderOf(subject);
      if (replaced >= 0) table.length[replaced] = 0;
      added.set(subject, table.id.length);
    }
    append(index, ledger, event, subject);
    if (withdrawn.has(event.id)) table.length[table.id.length - 1] = 0;
  }
}

async function readNext(ctx: Context, { table }: Index, { id, cursor, last }: Progress) {
  if (cursor === undefined) return readHistory(ctx, id);
  const page = await ctx.store.read(id, cursor);
  if (page.fromStart || page.damaged.length > 0) throw new OutOfDate();
  const events = inOrder(page.events).filter((event) => {
    if (!last || compareEvents(event, last) > 0) return true;
    // Either it came again, or it was merged in among events that are indexed already.
    const matters = isSearched(event) || event.type === "retract" || event.type === "task-changed";
    if (matters && !table.id.includes(hashOf(event.id))) throw new OutOfDate();
    return false;
  });
  return { ...page, events };
}

async function update(ctx: Context, index: Index, replace: boolean): Promise<Index> {
  const { ledgers } = index.table;
  const tasks = await ctx.store.tasks();
  // Revisions come before the reads, so that a change in between makes an entry miss rather than lie.
  const revisions = await ctx.store.revisions?.(tasks);
  const present = new Map<Progress["id"], string | null>([[null, null]]);
  for (let i = 0; i < tasks.length; i++) present.set(tasks[i] as string, revisions?.[i] ?? null);
  const listed = new Set(ledgers.map(({ id }) => id));
  if (ledgers.some(({ id }) => !present.has(id))) throw new OutOfDate();
  for (const id of present.keys()) if (!listed.has(id)) ledgers.push({ id });

  const damaged = new Map<number, LedgerEvent[]>();
  let work = 0;
  for (let ledger = 0; ledger < ledgers.length; ledger++) {
    const progress = ledgers[ledger] as Progress;
    const revision = present.get(progress.id);
    if (revision && revision === progress.revision) continue;
    const page = await readNext(ctx, index, progress);
    if (page.damaged.length > 0) {
      damaged.set(ledger, page.events);
      continue;
    }
    await take(ctx, index, ledger, page.events);
    const last = page.events.at(-1);
    Object.assign(progress, { cursor: page.cursor, revision }, last && { last: { seq: last.seq, id: last.id } });
    work += page.events.length + (revision ? 1 : 0);
  }
  if (replace || work >= WORTH_INDEXING) await saveIndex(ctx, index);
  // Damage is reported for as long as it lasts, and may be mended, so such a ledger is read in full each time.
  for (const [ledger, events] of damaged) await take(ctx, index, ledger, events);
  return index;
}

/** Runs `use` on an index of the ledgers as they are now, and again on a new one if the saved files prove wrong. */
export async function withIndex<Result>(ctx: Context, use: (index: Index) => Promise<Result>): Promise<Result> {
  try {
    return await use(await update(ctx, await readIndex(ctx), false));
  } catch (error) {
    if (!(error instanceof OutOfDate)) throw error;
    return use(await update(ctx, emptyIndex(), true));
  }
}
