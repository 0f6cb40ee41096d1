import type { Context } from "../context.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { readHistory, standing } from "../ledger/history.ts";
import type { LedgerId } from "../ports/store.ts";
import { countsOf, subjectOf } from "./documents.ts";
import { queryTerms } from "./terms.ts";

export interface Match {
  event: LedgerEvent;
  ledger: LedgerId;
  score: number;
  /** The share of the query's weight that the record matches, from 0 to 1. */
  coverage: number;
  terms: string[];
}

export async function findRecords(
  ctx: Context,
  query: string,
  options: { ledgers?: LedgerId[]; types?: string[]; limit: number },
): Promise<Match[]> {
  const records = [];
  for (const ledger of [null, ...(await ctx.store.tasks()).sort()]) {
    const events = standing((await readHistory(ctx, ledger)).events);
    for (const event of new Map(events.map((one) => [subjectOf(one) ?? one.id, one])).values()) {
      const counts = countsOf(event);
      if (counts.size > 0) records.push({ event, ledger, counts });
    }
  }
  const all = records;
  const weighted = queryTerms(query).map((term) => {
    const holders = Math.max(1, all.filter(({ counts }) => counts.has(term)).length);
    return { term, idf: Math.log(1 + (all.length - holders + 0.5) / (holders + 0.5)) };
  });
  const sum = (some: typeof weighted) => some.reduce((total, { idf }) => total + idf, 0);
  return all
    .filter(
      ({ event, ledger }) =>
        options.ledgers?.includes(ledger) !== false && options.types?.includes(event.type) !== false,
    )
    .map(({ event, ledger, counts }) => {
      const held = weighted.filter(({ term }) => counts.has(term));
      return {
        event,
        ledger,
        score: sum(held),
        coverage: sum(held) / sum(weighted),
        terms: held.map(({ term }) => term),
      };
    })
    .filter(({ score }) => score > 0)
    .reverse()
    .sort((a, b) => b.score - a.score)
    .slice(0, options.limit);
}
