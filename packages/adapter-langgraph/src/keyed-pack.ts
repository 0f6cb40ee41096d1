import { createHash } from "node:crypto";
import type { Pack } from "@agentpack/core";
import { keyedWrites } from "@agentpack/core/internal";
import type { Visit } from "./visit.ts";

const keyedPacks = new WeakSet<Pack>();

export const isKeyed = (pack: unknown): pack is Pack => keyedPacks.has(pack as Pack);

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 20);

export const keyOf = (...parts: unknown[]): string => `langgraph-${digest(JSON.stringify(parts))}`;

/** An earlier attempt's result answers for a command only while the files are the ones that it ran on. */
async function keyForRun(pack: Pack, base: string): Promise<string> {
  const { events } = await pack.replay({ types: ["evidence"], limit: 0 });
  for (let round = 0; ; round++) {
    const key = keyOf(base, round);
    const earlier = events.find((event) => event.key === key);
    if (!earlier || (await pack.show({ id: earlier.id })).evidence?.freshness === "fresh") return key;
  }
}

const tallies = new WeakMap<object, Map<string, number>>();

/** Each call of a `ToolNode` opens the pack anew, and they all count together. */
function tallyOf({ attempt }: Visit): Map<string, number> {
  const tally = tallies.get(attempt) ?? new Map();
  tallies.set(attempt, tally);
  return tally;
}

/** The pack for one attempt at a visit. */
export const keyedPack = (root: Pack, visit: Visit): Pack =>
  keyedWrites(root, {
    prefix: keyOf(visit.id),
    digest,
    counts: tallyOf(visit),
    run: async (pack, input, options, own) =>
      pack.run(own ? input : { ...input, key: await keyForRun(pack, input.key) }, options),
    onPack: (pack) => keyedPacks.add(pack),
  });
