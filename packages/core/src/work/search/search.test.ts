import fc from "fast-check";
import { expect, test } from "vitest";
import { createPack, memoryStore, memoryWorkspace } from "../../index.ts";
import { openContext } from "../../ledger/context.ts";
import { findRecords } from "./find.ts";

function open() {
  const options = { store: memoryStore(), workspace: memoryWorkspace({ "a.ts": "one\n" }) };
  const pack = createPack(options);
  const texts = async (query, more = {}) => (await pack.search({ query, ...more })).hits.map(({ text }) => text);
  const find = async (query, more = {}, store = options.store) =>
    findRecords(await openContext({ ...options, store }, new Map()), query, { limit: 1000, ...more });
  return { ...options, pack, texts, find };
}

test("rare words outrank common ones, and equals come newest first", async () => {
  const { pack, texts, find } = open();
  for (const text of ["gateway alpha", "timeout beta", "gateway gamma", "gateway delta"]) await pack.note({ text });
  expect(await texts("gateway timeout", { limit: 3 })).toEqual(["timeout beta", "gateway delta", "gateway gamma"]);
  const [rare, common] = await find("gateway timeout");
  expect(rare.coverage).toBeGreaterThan(0.7);
  expect(rare.coverage + common.coverage).toBeCloseTo(1);
  expect(await find("timeout beta")).toMatchObject([{ coverage: 1, terms: ["timeout", "beta"], ledger: null }]);
  expect(await find("timeout", { ledgers: [] })).toEqual([]);
});

test("only what stands is found", async () => {
  const { pack, texts, workspace } = open();
  await pack.startTask({ title: "Cache draft" });
  const old = await pack.recordDecision({ text: "cache on disk" });
  await pack.recordDecision({ text: "cache in memory", supersedes: old.event.id });
  await pack.retract({ id: (await pack.note({ text: "cache wrong" })).event.id });
  await pack.recordSource({ path: "a.ts", summary: "cache before" });
  workspace.write("a.ts", "two\n");
  await pack.recordSource({ path: "a.ts", summary: "cache after" });
  await pack.updateTask({ objective: "Evict" });
  expect((await texts("cache")).sort()).toEqual([
    "(unchanged) a.ts: cache after",
    "Cache draft: Evict",
    "cache in memory",
  ]);
});

test("an index that grew step by step answers as the ledgers alone do", async () => {
  const words = ["red", "green", "blue"];
  const step = fc.tuple(fc.nat(7), fc.constantFrom(...words), fc.nat());
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
    const { pack, store, find } = open();
    const bare = {
      ...store,
      readFile: async (path) => (path.startsWith("cache/") ? null : store.readFile(path)),
      writeView: async () => {},
    };
    await pack.startTask({ title: "red" });
    const ids = [];
    const keep = ({ event }) => ids.push(event.id);
    const many = async (word) => {
      for (let n = 0; n < 50; n++) keep(await pack.note({ text: `${word} ${n}` }));
    };
    for (const [kind, word, n] of [[0, "red", 0], ...steps]) {
      const latest = () => ids.splice(-1 - (n % 3), 1)[0];
      await [
        () => many(word),
        async () => keep(await pack.recordDecision({ text: word })),
        async () => keep(await pack.recordSource({ path: "a.ts", summary: word })),
        async () => keep(await pack.addEvidence({ content: "ok", command: word, exitCode: 0 })),
        () => pack.retract({ id: latest() }),
        () => pack.retract({ id: latest() }),
        () => pack.updateTask({ objective: `${word} ${n}` }),
        () => pack.parkTask({}).then(() => pack.startTask({ title: word })),
      ][kind]();
      expect(await find("red green blue")).toEqual(await find("red green blue", {}, bare));
    }
    expect(await store.readFile("cache/search/index.json")).not.toBeNull();
  });
  await fc.assert(property, { numRuns: 8 });
});

test("a ledger that is read in pages answers as one read whole, whatever becomes of the saved pages", async () => {
  const { pack, store, find } = open();
  await pack.startTask({ title: "red" });
  const run = await pack.addEvidence({ content: "ok", command: "red", exitCode: 0 });
  const first = await pack.note({ text: "red first" });
  for (let n = 0; n < 400; n++) await pack.note({ text: `${n % 3 ? "red" : "green"} ${n}` });
  for (const { event } of [run, first]) await pack.retract({ id: event.id });
  await pack.updateTask({ objective: "green" });
  const withCache = (overwrite) => {
    const cache = new Map();
    return {
      ...store,
      read: (ledger, cursor, limit) => store.read(ledger, cursor, limit && 70),
      readFile: async (path) => (path.startsWith("cache/") ? (cache.get(path) ?? null) : store.readFile(path)),
      writeView: async (path, text) => overwrite(cache.set(path, text), path),
    };
  };
  const expected = await find("red green");
  expect(expected).toHaveLength(401);
  const kept = withCache(() => {});
  const readOnly = withCache((cache) => cache.clear());
  const contended = withCache((cache, path) => path.endsWith("records-2.json") && cache.clear());
  const replaced = withCache((cache, path) => path.endsWith("index.json") && cache.clear());
  for (const paged of [kept, kept, readOnly, contended, replaced]) {
    expect(await find("red green", {}, paged)).toEqual(expected);
  }
});
