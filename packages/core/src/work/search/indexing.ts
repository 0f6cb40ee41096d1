import { type Batches, inOneBatch, readBatches, SHORT } from "../../ledger/batches.ts";
import type { Context } from "../../ledger/context.ts";
import { inOrder } from "../../ledger/history.ts";
import { compareEvents, isEvent, type LedgerEvent } from "../../model/events/all.ts";
import { countsOf, isSearched, SEARCHED_TYPES, subjectOf } from "./documents.ts";
import {
  emptyIndex,
  hashOf,
  type Index,
  OutOfDate,
  type Progress,
  readIndex,
  saveIndex,
  shedPages,
  shortHashOf,
  storedEvent,
} from "./index-files.ts";
import { addPosting, COUNTS } from "./postings.ts";

/** Fewer new events and ledgers than this are quicker to read again than to save. */
const WORTH_INDEXING = 50;

interface Taken {
  count: number;
  last?: Progress["last"];
}

function append(index: Index, ledger: number, event: LedgerEvent, subject: number): void {
  const { table, postings } = index;
  const record = table.id.length;
  let length = 0;
  for (const [term, count] of countsOf(event)) {
    addPosting(postings, term, record * COUNTS + Math.min(count, COUNTS - 1));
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

/** Takes in the next events of one ledger. With `shed`, a long one's records go to their pages along the way. */
async function take(ctx: Context, index: Index, ledger: number, next: Batches, shed: boolean): Promise<Taken> {
  const { table } = index;
  const { withdrawn } = next;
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
  const taken: Taken = { count: 0 };
  for await (const events of next.batches) {
    if (shed && taken.count > 0) shed = await shedPages(ctx, index);
    for (let event of events) {
      taken.last = { seq: event.seq, id: event.id };
      taken.count++;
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
  return taken;
}

async function readNext(ctx: Context, { table }: Index, { id, cursor, last }: Progress): Promise<Batches> {
  if (cursor === undefined) return readBatches(ctx, id);
  const page = await ctx.store.read(id, cursor, SHORT);
  // So much news takes less memory as a part of the whole ledger.
  if (page.fromStart || page.more || page.damaged.length > 0) throw new OutOfDate();
  const events = inOrder(page.events).filter((event) => {
    if (!last || compareEvents(event, last) > 0) return true;
    // Either it came again, or it was merged in among events that are indexed already.
    const matters = isSearched(event) || event.type === "retract" || event.type === "task-changed";
    if (matters && !table.id.includes(hashOf(event.id))) throw new OutOfDate();
    return false;
  });
  return inOneBatch({ ...page, events });
}

async function update(
  ctx: Context,
  index: Index,
  { replace, shed }: { replace: boolean; shed: boolean },
): Promise<Index> {
  const { ledgers } = index.table;
  const tasks = await ctx.store.tasks();
  // Revisions come before the reads, so that a change in between makes an entry miss rather than lie.
  const revisions = await ctx.store.revisions?.(tasks);
  const present = new Map<Progress["id"], string | null>([[null, null]]);
  for (let i = 0; i < tasks.length; i++) present.set(tasks[i] as string, revisions?.[i] ?? null);
  const listed = new Set(ledgers.map(({ id }) => id));
  if (ledgers.some(({ id }) => !present.has(id))) throw new OutOfDate();
  for (const id of present.keys()) if (!listed.has(id)) ledgers.push({ id });

  const damaged = new Map<number, Batches>();
  let work = 0;
  for (let ledger = 0; ledger < ledgers.length; ledger++) {
    const progress = ledgers[ledger] as Progress;
    const revision = present.get(progress.id);
    if (revision && revision === progress.revision) continue;
    const next = await readNext(ctx, index, progress);
    if (next.damaged.length > 0) {
      damaged.set(ledger, next);
      continue;
    }
    const { count, last } = await take(ctx, index, ledger, next, shed);
    Object.assign(progress, { cursor: next.cursor, revision }, last && { last });
    work += count + (revision ? 1 : 0);
  }
  if (replace || work >= WORTH_INDEXING) await saveIndex(ctx, index);
  // Damage is reported for as long as it lasts, and may be mended, so such a ledger is read in full each time.
  for (const [ledger, next] of damaged) await take(ctx, index, ledger, next, false);
  return index;
}

/** Runs `use` on an index of the ledgers as they are now, and again on a new one if the saved files prove wrong. */
export async function withIndex<Result>(ctx: Context, use: (index: Index) => Promise<Result>): Promise<Result> {
  const anew = (shed: boolean) => update(ctx, emptyIndex(), { replace: true, shed }).then(use);
  const ifOutOfDate = (shed: boolean) => (error: unknown) => {
    if (error instanceof OutOfDate) return anew(shed);
    throw error;
  };
  return (
    readIndex(ctx)
      .then((index) => update(ctx, index, { replace: false, shed: true }))
      .then(use)
      .catch(ifOutOfDate(true))
      // Another process may replace pages that were shed, so the last try depends on no file.
      .catch(ifOutOfDate(false))
  );
}
