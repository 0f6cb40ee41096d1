import type { Context } from "../ledger/context.ts";
import { pathMatcher } from "../model/scope.ts";
import type { Match } from "../work/search/find.ts";
import type { Situation } from "./situation.ts";

/** What makes one record matter more than another, besides being new. */
export interface Relevance {
  /** The records of any task that match the query, best first. */
  matches: Match[];
  /** From 0 to 1, against the best match. 0 for a record that does not match. */
  strength(id: string): number;
  /** From 0 to 1: how close these files are to the work, by being changed now or in the write scope. */
  nearness(files: string[] | undefined): number;
}

const OWN_TYPES = ["decision", "dead-end", "note", "source"];
const OTHER_TYPES = ["decision", "dead-end", "task-created"];
const MAX_MATCHES = 300;
/** Below this share of the best score, a record has only a stray word in common with the query. */
const WEAK = 0.1;
/** From this strength on, a record is worth its full form and a place ahead of its turn. */
export const STRONG = 0.35;

/** This task's ledgers are searched apart, so that a long past cannot crowd out its own matches. */
async function matchesFor(ctx: Context, { ledgers, tasks }: Situation, query: string | undefined): Promise<Match[]> {
  if (!query?.trim()) return [];
  const { rankRecords } = await import("../work/search/find.ts");
  const own = await rankRecords(ctx, query, {
    ledgers: ledgers.map(({ id }) => id),
    types: OWN_TYPES,
    limit: MAX_MATCHES,
  });
  const others = { ledgers: tasks.map(({ passport }) => passport.id), types: OTHER_TYPES, limit: MAX_MATCHES / 10 };
  const all = [...own.matches, ...(tasks.length > 0 ? (await rankRecords(ctx, query, others)).matches : [])];
  // Only a handful fit. A query's rarest word says what it is about, so it counts for more here than in a search.
  const sharpened = all.map(({ parts, ...match }) => ({
    ...match,
    score: parts.reduce((sum, { score, idf }) => sum + score * idf ** 2, 0),
  }));
  const found = rank(sharpened, ({ score }) => score);
  return found.filter(({ score }) => score >= WEAK * (found[0]?.score ?? 0));
}

export async function relevanceOf(ctx: Context, situation: Situation, query: string | undefined): Promise<Relevance> {
  const { passport, git } = situation;
  const matches = await matchesFor(ctx, situation, query);
  const best = matches[0]?.score || 1;
  const strengths = new Map(matches.map(({ event, score }) => [event.id, score / best]));
  const edited = new Set(git.changes?.flatMap(({ path, from }) => [path, from]));
  const inScope = await pathMatcher(passport?.writeScope ?? []);
  return {
    matches,
    strength: (id) => strengths.get(id) ?? 0,
    nearness: (files = []) => (files.some((path) => edited.has(path)) ? 1 : files.some(inScope) ? 1 / 3 : 0),
  };
}

/** From 1 for the newest record, to a half for the sixth, and on towards 0. */
export const recency = (age: number): number => 1 / (1 + age / 5);

/** Best first; equals keep their order. */
export function rank<Entry>(entries: Entry[], score: (entry: Entry, index: number) => number): Entry[] {
  const scored = entries.map((entry, index) => ({ entry, score: score(entry, index) }));
  return scored.sort((a, b) => b.score - a.score).map(({ entry }) => entry);
}
