import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryStore, memoryWorkspace } from "../index.ts";
import { readBatches } from "./batches.ts";
import { openContext } from "./context.ts";
import { readHistory, withdrawals } from "./history.ts";

const contextOf = (store) => openContext({ store, workspace: memoryWorkspace({}) }, new Map());
const inPagesOf = (size, store) => ({ ...store, read: (id, cursor, limit) => store.read(id, cursor, limit && size) });
const append = (store, events) => store.transact(({ commit }) => commit({ append: [{ ledger: null, events }] }));
const notes = (count, text = "") =>
  Array.from({ length: count }, (_, i) => ({ id: `e${i}`, seq: i + 1, ts: "1", type: "note", text }));

async function collect(batches) {
  const all = [];
  for await (const batch of batches) all.push(batch);
  return all;
}

test("batches add up to the history, also where copies were merged, doubled or retracted", async () => {
  const stray = fc.record({ at: fc.nat(40), n: fc.nat(45), seq: fc.nat(45), ts: fc.constantFrom("0", "2") });
  const property = fc.asyncProperty(fc.array(stray), fc.integer({ min: 1, max: 9 }), async (strays, size) => {
    const events = notes(40);
    for (const { at, n, seq, ts } of strays) {
      const fields = n > 40 ? { type: "retract", target: `e${n - 40}` } : { type: "note", text: "merged" };
      events.splice(at, 0, { id: `e${n}`, seq: seq % 3 ? seq : n + 1, ts, ...fields });
    }
    const store = memoryStore();
    await append(store, events);
    const history = await readHistory(await contextOf(store), null);
    const { batches, withdrawn, cursor } = await readBatches(await contextOf(inPagesOf(size, store)), null);
    expect((await collect(batches)).flat()).toEqual(history.events);
    expect(new Set(withdrawn.keys())).toEqual(new Set(withdrawals(history.events).keys()));
    expect(cursor).toBe(history.cursor);
  });
  await fc.assert(property, { numRuns: 300 });
});

test("a long ledger is never in one batch, and what is appended between its two readings is left to the cursor", async () => {
  const store = memoryStore();
  const events = notes(30);
  await append(store, events.slice(0, 20));
  const { batches, cursor } = await readBatches(await contextOf(inPagesOf(3, store)), null);
  await append(store, events.slice(20));
  const given = await collect(batches);
  expect(given.flat()).toEqual(events.slice(0, 20));
  expect(Math.max(...given.map(({ length }) => length))).toBe(3);
  expect((await store.read(null, cursor)).events).toEqual(events.slice(20));
});

test("a ledger that is rewritten at any moment of the reading still gives each event once", async () => {
  const store = memoryStore();
  await append(store, notes(20));
  for (let moment = 1; moment <= 14; moment++) {
    let reads = 0;
    const read = (id, cursor, limit) => store.read(id, ++reads === moment ? "no longer fits" : cursor, limit && 3);
    const { batches } = await readBatches(await contextOf({ ...store, read }), null);
    expect((await collect(batches)).flat()).toEqual(notes(20));
  }
});
