import fc from "fast-check";
import { expect, test } from "vitest";
import { createPack, memoryStore, memoryWorkspace } from "../index.ts";

test("a resume from a cached outline, or one made page by page, is the same as one from the whole ledger", async () => {
  const store = memoryStore();
  const workspace = memoryWorkspace({ "a.ts": "one" });
  const pack = createPack({ store, workspace });
  const readFile = async (path) => (path.startsWith("cache/") ? null : store.readFile(path));
  const uncached = createPack({ store: { ...store, readFile, writeView: async () => {} }, workspace });
  const read = (ledger, cursor, limit) => store.read(ledger, cursor, limit && 90);
  const paged = createPack({ store: { ...store, read, readFile, writeView: async () => {} }, workspace });
  for (let i = 0; i < 130; i++) await pack.note({ text: `outside ${i}` });
  const { passport } = await pack.startTask({ title: "Long" });

  const decisions = [];
  for (const [i, pick] of fc.sample(fc.noBias(fc.nat(999)), 1200).entries()) {
    if (pick < 500) decisions.push((await pack.recordDecision({ text: `decision ${i}` })).event.id);
    else if (pick < 700) await pack.note({ text: `note ${i}` });
    else if (pick < 950) await pack.addEvidence({ content: `${i}`, command: `npm test ${i % 7}`, exitCode: pick % 2 });
    else if (pick < 995) await pack.updateTask({ nextActions: [`step ${i}`] });
    else await pack.retract({ id: decisions.shift() });
    if (i % 150 !== 149) continue;
    for (const budget of [1200, 200_000]) {
      const expected = await uncached.resume({ budget });
      expect(await pack.resume({ budget })).toEqual(expected);
      expect(await paged.resume({ budget })).toEqual(expected);
    }
  }

  expect(await store.readFile(`cache/outlines/${passport.id}.json`)).not.toContain(decisions[0]);
  const whole = await pack.resume({ budget: 200_000 });
  expect(whole.omitted).toEqual({});
  expect(decisions.filter((id) => !whole.markdown.includes(id))).toEqual([]);
  expect(whole.markdown).toContain("(repository) outside 0");
});
