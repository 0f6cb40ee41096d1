import type { Context } from "../../ledger/context.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { SEARCHED_TYPES } from "./documents.ts";
import { type Index, postingsOf, storedEvent } from "./index-files.ts";
import { withIndex } from "./indexing.ts";
import { COUNTS } from "./postings.ts";
import { queryTerms } from "./terms.ts";

export interface Match {
  /** For a task, the event that created it, with the title and objective that it has now. */
  event: LedgerEvent;
  ledger: LedgerId;
  score: number;
  /** The share of the query's IDF weight that the record matches, from 0 to 1. */
  coverage: number;
  terms: string[];
}

interface FindOptions {
  ledgers?: LedgerId[];
  types?: string[];
  limit: number;
}

/** What one term of the query adds to a record's score. */
export interface Part {
  term: string;
  idf: number;
  score: number;
}

// The usual BM25 constants: how soon repeats of a term stop counting, and how much a record's length counts against it.
const K1 = 1.2;
const B = 0.75;

/** Counts are in halves, hence the 2. */
const gain = (posting: number, idf: number, relativeLength: number): number =>
  (idf * (posting % COUNTS) * (K1 + 1)) / ((posting % COUNTS) + 2 * K1 * (1 - B + B * relativeLength));

// These loops run once in a cold process, over thousands of postings: callbacks and maps are slow there.
function scoreAll(index: Index, terms: string[]) {
  const { length } = index.table;
  let count = 0;
  let total = 0;
  for (let record = 0; record < length.length; record++) {
    if (length[record]) count++;
    total += length[record] as number;
  }
  const average = total / count;
  const scores = new Float64Array(length.length);
  const found: number[] = [];
  const weighted = terms.map((term) => {
    const postings = postingsOf(index, term);
    let holders = 0;
    for (let i = 0; i < postings.length; i++) if (length[((postings[i] as number) / COUNTS) | 0]) holders++;
    // A word that no record has weighs as much as the rarest, and no more.
    holders ||= 1;
    const idf = Math.log(1 + (count - holders + 0.5) / (holders + 0.5));
    for (let i = 0; i < postings.length; i++) {
      const record = ((postings[i] as number) / COUNTS) | 0;
      const size = length[record];
      if (!size) continue;
      if (scores[record] === 0) found.push(record);
      scores[record] = (scores[record] as number) + gain(postings[i] as number, idf, size / average);
    }
    return { term, idf, postings };
  });
  const partsOf = (record: number): Part[] =>
    weighted.flatMap(({ term, idf, postings }) => {
      const posting = firstFrom(postings, record * COUNTS);
      if (posting >= (record + 1) * COUNTS) return [];
      return [{ term, idf, score: gain(posting, idf, (length[record] as number) / average) }];
    });
  return { scores, found, partsOf, weight: weightOf(weighted) };
}

const weightOf = (terms: { idf: number }[]): number => terms.reduce((sum, { idf }) => sum + idf, 0);

/** The first of the rising `values` that is at least `least`. */
function firstFrom(values: number[], least: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((values[middle] as number) < least) low = middle + 1;
    else high = middle;
  }
  return values[low] ?? Number.POSITIVE_INFINITY;
}

function narrow({ table }: Index, found: number[], options: FindOptions): number[] {
  const ids = options.ledgers && new Set(options.ledgers);
  const ledgers = table.ledgers.map(({ id }) => ids?.has(id) ?? true);
  const types = SEARCHED_TYPES.map((type) => options.types?.includes(type) ?? true);
  return ids || options.types
    ? found.filter((record) => types[table.type[record] as number] && ledgers[table.ledger[record] as number])
    : found;
}

function best({ table }: Index, wanted: number[], scores: Float64Array, limit: number): number[] {
  const ledgerOf = (record: number) => table.ledgers[table.ledger[record] as number]?.id ?? null;
  const scoreOf = (record: number) => scores[record] as number;
  // A native sort finds the cut, so that the slower one below has few records to order.
  const sorted = new Float64Array(wanted.length);
  for (let i = 0; i < wanted.length; i++) sorted[i] = scores[wanted[i] as number] as number;
  const least = sorted.sort().at(-limit) ?? 0;
  const newestFirst = (a: number, b: number): number => {
    const later = (table.time[b] as number) - (table.time[a] as number);
    if (later !== 0) return later;
    if (table.ledger[a] === table.ledger[b]) return b - a;
    return (ledgerOf(a) ?? "") < (ledgerOf(b) ?? "") ? 1 : -1;
  };
  return wanted
    .filter((record) => (scores[record] as number) >= least)
    .sort((a, b) => scoreOf(b) - scoreOf(a) || newestFirst(a, b))
    .slice(0, limit);
}

/** `findRecords`, with what each score is made of, and how many matches there are without the limit. */
export async function rankRecords(
  ctx: Context,
  query: string,
  options: FindOptions,
): Promise<{ matches: (Match & { parts: Part[] })[]; total: number }> {
  const terms = queryTerms(query);
  if (terms.length === 0) return { matches: [], total: 0 };
  return withIndex(ctx, async (index) => {
    const { scores, found, partsOf, weight } = scoreAll(index, terms);
    const wanted = narrow(index, found, options);
    const records = best(index, wanted, scores, options.limit);
    const events = new Map<number, LedgerEvent>();
    // In the order of their pages, so that each is read once.
    for (const record of records.toSorted((a, b) => a - b)) {
      events.set(record, JSON.parse(await storedEvent(ctx, index, record)));
    }
    const matches = records.map((record) => {
      const parts = partsOf(record);
      return {
        event: events.get(record) as LedgerEvent,
        ledger: index.table.ledgers[index.table.ledger[record] as number]?.id ?? null,
        score: scores[record] as number,
        coverage: weightOf(parts) / weight,
        terms: parts.map(({ term }) => term),
        parts,
      };
    });
    return { matches, total: wanted.length };
  });
}

/** The standing records that match, best first, and newest first among equals. Options narrow them, and change no score. */
export const findRecords = async (ctx: Context, query: string, options: FindOptions): Promise<Match[]> =>
  (await rankRecords(ctx, query, options)).matches;
