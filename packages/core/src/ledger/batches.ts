import { compareEvents, type LedgerEvent } from "../model/events/all.ts";
import type { DamagedLine, LedgerId, LedgerPage } from "../model/ports/store.ts";
import type { Context } from "./context.ts";
import { damageFindings, type History, inOrder, keepHistory, readHistory, withdrawals } from "./history.ts";

/** A whole ledger, for a reader that needs each event once and keeps few of them. */
export interface Batches {
  /** Together, the events of `readHistory` in its order. It can be gone through more than once. */
  batches: AsyncIterable<LedgerEvent[]> | LedgerEvent[][];
  /** The id of each record that is retracted or superseded, in any batch, with that of the event that did it. */
  withdrawn: Map<string, string>;
  cursor: string;
  damaged: DamagedLine[];
}

/** A ledger up to this long is read once, and held. */
export const SHORT = 20_000;
/** Small enough for a page to be collected young, which keeps the heap from growing. */
export const PAGE = 500;

const withdrawnIn = (events: LedgerEvent[]) =>
  [...withdrawals(events)].map(([target, { id }]) => [target, id] as const);

export const inOneBatch = ({ events, cursor, damaged }: History): Batches => ({
  batches: [events],
  withdrawn: new Map(withdrawnIn(events)),
  cursor,
  damaged,
});

/** Tells of each event in turn whether it follows all before it. One that was merged in from a copy may not. */
function risingTest(): (event: LedgerEvent) => boolean {
  let highest: LedgerEvent | undefined;
  return (event) => {
    if (highest && compareEvents(event, highest) <= 0) return false;
    highest = event;
    return true;
  };
}

interface Survey extends Omit<Batches, "batches"> {
  /** What a second reading would meet too late, and the last page, which may hold changes that are still pending. */
  held: LedgerEvent[];
  /** The last event that is left to the second reading. */
  end?: LedgerEvent;
}

/** Null if the ledger was rewritten meanwhile. */
async function survey(ctx: Context, ledger: LedgerId, page: LedgerPage): Promise<Survey | null> {
  const found: Survey = { held: [], withdrawn: new Map(), cursor: "", damaged: [] };
  const rises = risingTest();
  for (;;) {
    for (const [target, id] of withdrawnIn(page.events)) found.withdrawn.set(target, id);
    for (const line of page.damaged) found.damaged.push(line);
    for (const event of page.events) {
      if (page.more && rises(event)) found.end = event;
      else found.held.push(event);
    }
    if (!page.more) return { ...found, held: inOrder(found.held), cursor: page.cursor };
    page = await ctx.store.read(ledger, page.cursor, PAGE);
    if (page.fromStart) return null;
  }
}

/** Should the ledger be rewritten now, its pages start over, and what was already given does not rise. */
async function* readAgain(ctx: Context, ledger: LedgerId, { end, ...found }: Survey): AsyncGenerator<LedgerEvent[]> {
  const held = [...found.held];
  const rises = risingTest();
  const seen = new Set<string>();
  const once = (events: LedgerEvent[]) => inOrder(events).filter(({ id }) => !seen.has(id) && seen.add(id));
  let page: LedgerPage | undefined;
  while (end && (page?.more ?? !page)) {
    page = await ctx.store.read(ledger, page?.cursor, PAGE);
    const rising = page.events.filter((event) => compareEvents(event, end) <= 0 && rises(event));
    const last = rising.at(-1);
    if (!last) continue;
    const later = held.findIndex((event) => compareEvents(event, last) > 0);
    yield once(rising.concat(held.splice(0, later < 0 ? held.length : later)));
  }
  yield once(held);
}

/** Reads a long ledger twice rather than hold it: once to learn its order and what was withdrawn, and once to give it. */
export async function readBatches(ctx: Context, ledger: LedgerId): Promise<Batches> {
  if (ctx.histories.has(ledger)) return inOneBatch(await readHistory(ctx, ledger));
  const first = await ctx.store.read(ledger, undefined, SHORT);
  if (!first.more) return inOneBatch(keepHistory(ctx, ledger, first));
  const found = await survey(ctx, ledger, first);
  if (!found) return inOneBatch(await readHistory(ctx, ledger));
  const { withdrawn, cursor, damaged } = found;
  damageFindings(damaged).forEach(ctx.warn);
  return { batches: { [Symbol.asyncIterator]: () => readAgain(ctx, ledger, found) }, withdrawn, cursor, damaged };
}
