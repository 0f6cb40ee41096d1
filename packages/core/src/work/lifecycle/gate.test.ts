import { expect, test } from "vitest";
import { createPack, memoryStore, memoryWorkspace } from "../../index.ts";

test("the gate reads no history, however long the ledger", async () => {
  const [store, workspace] = [memoryStore(), memoryWorkspace({})];
  const pack = createPack({ store, workspace });
  await pack.startTask({ title: "Gate", writeScope: ["src"] });
  for (let i = 0; i < 50; i++) await pack.note({ text: `${i}` });
  const seen = [];
  const read = (...args) => store.read(...args).then((page) => seen.push(...page.events) >= 0 && page);
  const result = await createPack({ store: { ...store, read }, workspace }).gate({ files: ["web/a.ts"] });
  expect(result.findings).toMatchObject([{ code: "out-of-scope" }]);
  expect(seen).toEqual([]);
});
