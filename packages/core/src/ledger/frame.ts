import type { LedgerEvent } from "../model/events/all.ts";
import type { LedgerId, LedgerPage } from "../model/ports/store.ts";
import { PAGE } from "./batches.ts";
import type { Context } from "./context.ts";
import { damageFindings, type History, inOrder, readHistory } from "./history.ts";

const isBulk = ({ type, supersedes }: LedgerEvent): boolean =>
  type === "note" || type === "dead-end" || type === "evidence" || (type === "decision" && !supersedes);

/** Frames as a pack last read them. They last as long as its histories. */
const frames = new WeakMap<Context["histories"], Map<LedgerId, History>>();

/** A ledger in order, without its notes, dead ends, evidence and the decisions that replace nothing. It never holds those. */
export async function readFrame(ctx: Context, ledger: LedgerId): Promise<LedgerEvent[]> {
  if (ctx.histories.has(ledger)) return (await readHistory(ctx, ledger)).events.filter((event) => !isBulk(event));
  const known = frames.get(ctx.histories) ?? new Map<LedgerId, History>();
  frames.set(ctx.histories, known);
  // A damaged line may have been mended since, and only a full read can tell.
  const earlier = known.get(ledger)?.damaged.length ? undefined : known.get(ledger);
  let [events, damaged] = [[...(earlier?.events ?? [])], [] as History["damaged"]];
  let page: LedgerPage | undefined;
  do {
    page = await ctx.store.read(ledger, (page ?? earlier)?.cursor, PAGE);
    if (page.fromStart) [events, damaged] = [[], []];
    for (const event of page.events) if (!isBulk(event)) events.push(event);
    for (const line of page.damaged) damaged.push(line);
  } while (page.more);
  damageFindings(damaged).forEach(ctx.warn);
  const frame = { events: inOrder(events), cursor: page.cursor, damaged };
  known.set(ledger, frame);
  return frame.events;
}
