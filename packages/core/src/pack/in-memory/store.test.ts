import { expect, test } from "vitest";
import { storeContract } from "../testing/index.ts";
import { memoryStore } from "./store.ts";

for (const { name, run } of storeContract) test(name, () => run(memoryStore));

test("settings lie over the defaults", async () => {
  expect(await memoryStore({ config: { gateMode: "block" } }).config()).toMatchObject({
    packFormat: 1,
    gateMode: "block",
  });
});

test.each([
  [
    "has no lock",
    (store) => ({
      ...store,
      transact: (work) => work({ commit: (change) => store.transact((t) => t.commit(change)) }),
    }),
  ],
  ["ignores cursors", (store) => ({ ...store, read: (ledger) => store.read(ledger) })],
  ["forgets its pointer", (store) => ({ ...store, current: async () => null })],
])("the contract fails a store that %s", async (_fault, spoil) => {
  const results = await Promise.allSettled(storeContract.map(({ run }) => run(() => spoil(memoryStore()))));
  expect(results.map(({ status }) => status)).toContain("rejected");
});
