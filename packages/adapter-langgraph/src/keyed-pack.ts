import { createHash } from "node:crypto";
import { inputs, type Pack } from "@agentpack/core";

type Method = (input?: { key?: string }, options?: unknown) => Promise<unknown>;

const keyedPacks = new WeakSet<Pack>();

export const isKeyed = (pack: unknown): pack is Pack => keyedPacks.has(pack as Pack);

// A model gives the same arguments in any order.
function sortFields(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export const keyOf = (...parts: unknown[]): string =>
  `langgraph-${createHash("sha256").update(JSON.stringify(parts, sortFields)).digest("hex").slice(0, 20)}`;

/** An earlier attempt's result answers for a command only while the files are the ones that it ran on. */
async function keyForRun(pack: Pack, base: string): Promise<string> {
  const { events } = await pack.replay({ types: ["evidence"], limit: 0 });
  for (let round = 0; ; round++) {
    const key = keyOf(base, round);
    const earlier = events.find((event) => event.key === key);
    if (!earlier || (await pack.show({ id: earlier.id })).evidence?.freshness === "fresh") return key;
  }
}

/**
 * Gives every write that has no key one made of the visit and the write's content. A second attempt then repeats
 * nothing, yet loses nothing that it says differently. Equal writes within one attempt are counted, and all kept.
 */
export function keyedPack(pack: Pack, visit: string, counts = new Map<string, number>(), caller: object = {}): Pack {
  const keyed: Record<string, unknown> & Pack = {
    ...pack,
    with: (next) => keyedPack(pack.with(next), visit, counts, { ...caller, ...next }),
  };
  for (const [name, schema] of Object.entries(inputs)) {
    if (!("key" in schema.entries)) continue;
    const method = keyed[name] as Method;
    keyed[name] = (async (input = {}, options) => {
      if (input.key !== undefined) return method(input, options);
      const content = keyOf(visit, caller, name, input);
      const count = counts.get(content) ?? 0;
      counts.set(content, count + 1);
      const key = keyOf(content, count);
      return method({ ...input, key: name === "run" ? await keyForRun(pack, key) : key }, options);
    }) satisfies Method;
  }
  keyedPacks.add(keyed);
  return keyed;
}
