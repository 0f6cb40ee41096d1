import type { Finding } from "../base/error.ts";
import { compareEvents, known, type LedgerEvent } from "../model/events/all.ts";
import type { DamagedLine, LedgerId, LedgerPage } from "../model/ports/store.ts";
import { type Cache, cacheAt } from "./cache.ts";
import type { Context } from "./context.ts";

/** A whole ledger, in order, each event once. */
export interface History {
  events: LedgerEvent[];
  cursor: string;
  damaged: DamagedLine[];
}

/** The path of something that belongs to a ledger, relative to the pack. */
export const ledgerPath = (ledger: LedgerId, name: string): string => (ledger ? `tasks/${ledger}/${name}` : name);

/** Fewer new events than this are quicker to read again than to cache. */
export const WORTH_SAVING = 200;

/** Raise its number whenever the outline's `groupOf` changes. */
export const savedOutline = <Saved>(ledger: LedgerId): Cache<Saved> =>
  cacheAt(`cache/outlines/${ledger ?? "repository"}.json`, "outline 11");

export function inOrder(events: LedgerEvent[]): LedgerEvent[] {
  const seen = new Set<string>();
  // Two machines may have given one keyed event the same number.
  const order = (a: LedgerEvent, b: LedgerEvent) => compareEvents(a, b) || Number(a.ts > b.ts) - Number(a.ts < b.ts);
  return events.toSorted(order).filter(({ id }) => !seen.has(id) && seen.add(id));
}

const MAX_NAMED_LINES = 5;

export function damageFindings(damaged: DamagedLine[]): Finding[] {
  const hint = "Only that line is skipped. It is still in the file: fix or delete it there.";
  const findings = damaged.slice(0, MAX_NAMED_LINES).map(({ file, line, problem }) => ({
    code: "damaged-line",
    message: `${file}, line ${line} is damaged: ${problem.replace(/\.$/, "")}.`,
    hint,
  }));
  const more = damaged.length - findings.length;
  if (more > 0) findings.push({ code: "damaged-line", message: `${more} more ledger lines are damaged.`, hint });
  return findings;
}

/** Makes a ledger's history from the page that follows `earlier`, and keeps it for the next reader. */
export function keepHistory(ctx: Context, ledger: LedgerId, page: LedgerPage, earlier?: History): History {
  const kept = earlier && !page.fromStart ? earlier.events : [];
  const events = page.events.length === 0 ? kept : inOrder(kept.concat(page.events));
  const history = { events, cursor: page.cursor, damaged: page.damaged };
  ctx.histories.set(ledger, history);
  damageFindings(page.damaged).forEach(ctx.warn);
  return history;
}

export async function readHistory(ctx: Context, ledger: LedgerId): Promise<History> {
  const earlier = ctx.histories.get(ledger);
  // A damaged line may have been mended since, and only a full read can tell.
  const page = await ctx.store.read(ledger, earlier?.damaged.length ? undefined : earlier?.cursor);
  return keepHistory(ctx, ledger, page, earlier);
}

/** The id of each retracted or superseded record, with the event that withdrew it. */
export function withdrawals(events: LedgerEvent[]): Map<string, LedgerEvent> {
  const withdrawn = new Map<string, LedgerEvent>();
  for (const raw of events) {
    const event = known(raw);
    if (event.type === "retract") withdrawn.set(event.target, raw);
    else if (event.type === "decision" && event.supersedes) withdrawn.set(event.supersedes, raw);
  }
  return withdrawn;
}

/** The events that still stand. */
export function standing(events: LedgerEvent[]): LedgerEvent[] {
  const withdrawn = withdrawals(events);
  return withdrawn.size === 0 ? events : events.filter(({ id }) => !withdrawn.has(id));
}
