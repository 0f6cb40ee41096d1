import { AgentpackError } from "../../base/error.ts";
import { suggest } from "../../base/text/nearest.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { Input } from "../../model/inputs/all.ts";
import { SEARCHED_TYPES } from "./documents.ts";
import { rankRecords } from "./find.ts";
import { explain, type Hit, toHits } from "./hits.ts";
import { queryTerms } from "./terms.ts";
import { findTurns } from "./turns.ts";

const DEFAULT_LIMIT = 10;

const TYPES = [...SEARCHED_TYPES, "turn"];
const SHORT_NAMES = new Map([
  ["task", "task-created"],
  ["plan", "plan-set"],
]);

function searchedType(typed: string): string {
  const type = SHORT_NAMES.get(typed) ?? typed;
  if (TYPES.includes(type)) return type;
  const message = `"${oneLine(typed, 40)}" is not a type of record that is searched.`;
  throw new AgentpackError("invalid-input", message, suggest(typed, TYPES));
}

export async function search(ctx: Context, input: Input<"search">): Promise<{ hits: Hit[] }> {
  const types = input.types?.length ? input.types.map(searchedType) : undefined;
  const limit = (input.limit ?? DEFAULT_LIMIT) || Number.POSITIVE_INFINITY;
  if (queryTerms(input.query).length === 0) {
    const message = "The query has only punctuation, symbols and words too common to search for.";
    ctx.warn({ code: "empty-query", message, hint: "Add a word, an identifier or a path." });
    return { hits: [] };
  }
  const searchIn = async (pack: Context): Promise<Hit[]> => {
    const { matches } = await rankRecords(pack, input.query, { types, limit });
    // A scan writes its manifest, and another pack is never written to.
    const hits = await toHits(pack, matches, { scan: pack === ctx });
    if (!input.explain) return hits;
    return matches.map((match, i) => ({ ...(hits[i] as Hit), explanation: explain(match, match.parts) }));
  };
  const best = (hits: Hit[]) => ({ hits: hits.sort((a, b) => b.score - a.score).slice(0, limit) });
  const turns = types?.includes("turn") === false ? [] : await findTurns(ctx, input.query, limit, input.explain);
  const own = (await searchIn(ctx)).concat(turns);
  if (!input.federated) return best(own);
  const { federatedSearch } = await import("../roots/federated.ts");
  const others = await federatedSearch(ctx, async (other) => {
    const rootPath = other.store.location.replace(/(?:[\\/]\.git)?[\\/]\.agentpack$/, "");
    return (await searchIn(other)).map((hit) => ({ ...hit, rootPath }));
  });
  const all = own.concat(others.flatMap(({ root, results }) => results.map((hit) => ({ ...hit, root }))));
  return best(all);
}
