import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";
import { createPack, memoryStore, memoryWorkspace } from "../index.ts";

function withFiles(count) {
  const workspace = memoryWorkspace(
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`src/f${i}.ts`, `${i}\n`])),
  );
  return { workspace, pack: createPack({ store: memoryStore(), workspace }) };
}

const bury = async (pack, count) => {
  for (let i = 0; i < count; i++)
    await pack.recordDecision({ text: `Routine choice number ${i} about the layout of the page` });
};

test("500 source conclusions cannot push out the dead ends", async () => {
  const { pack } = withFiles(500);
  await pack.startTask({ title: "Work" });
  for (const name of ["first", "second", "third"])
    await pack.recordDeadEnd({ text: `The ${name} attempt`, reason: "It hung" });
  for (let i = 0; i < 500; i++) await pack.recordSource({ path: `src/f${i}.ts`, summary: `Holds the constant ${i}` });
  const { markdown, omitted } = await pack.resume({ preset: "quick" });
  expect(Object.keys(omitted)).toEqual(["sources"]);
  expect(markdown).toMatch(/\d+ source conclusions \(`agentpack source status`\)/);
});

test("a query brings up an old record, keeps matching and stale sources in full, and shrinks the rest", async () => {
  const { pack, workspace } = withFiles(3);
  await pack.startTask({ title: "Work" });
  await pack.recordDecision({ text: "Refunds go through the ledgerService" });
  await bury(pack, 300);
  for (const [i, summary] of ["Issues the refund", "Draws the header", "Parses the dates"].entries())
    await pack.recordSource({ path: `src/f${i}.ts`, summary });
  workspace.write("src/f2.ts", "edited\n");
  const { markdown } = await pack.resume({ preset: "quick", query: "refund" });
  for (const text of [
    "ledgerService",
    "Issues the refund",
    "(changed, stale) was: Parses the dates",
    "src/f1.ts (unchanged)\n",
  ])
    expect(markdown).toContain(text);
  expect((await pack.resume({ preset: "quick", query: "zeppelin" })).markdown).toBe(
    (await pack.resume({ preset: "quick" })).markdown,
  );
});

test("without a query, old records about a changed file or the write scope come before newer ones", async () => {
  const repo = tempRepo({ "api/pay.ts": "one\ntwo\n", "web/cart.ts": "cart\n", "docs/a.md": "a\n" });
  const pack = await openPack(repo);
  await pack.startTask({ title: "Work", writeScope: ["api"] });
  await pack.recordDecision({ text: "About the changed file", files: ["web/cart.ts"] });
  await pack.recordDecision({ text: "About the scope", files: ["api/pay.ts"] });
  await pack.recordDecision({ text: "About something else", files: ["docs/a.md"] });
  await bury(pack, 250);
  repo.write({ "web/cart.ts": "edited\n" });
  const { markdown } = await pack.resume({ preset: "quick" });
  expect(["changed file", "the scope", "number 249", "something else"].map((text) => markdown.includes(text))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test("a small change to a source is shown, so that the file need not be read again", async () => {
  const repo = tempRepo({ "pay.ts": "const limit = 3;\nexport { limit };\n" });
  const pack = await openPack(repo);
  await pack.recordSource({ path: "pay.ts", summary: "Retries three times" });
  repo.write({ "pay.ts": "const limit = 5;\nexport { limit };\n" });
  expect((await pack.resume()).markdown).toMatch(
    /stale\) was: Retries three times\n(?: {2}\| .*\n)* {2}\| \+const limit = 5;/,
  );
});

test("a record that repeats another is only counted", async () => {
  const { pack } = withFiles(0);
  for (let i = 0; i < 3; i++) await pack.recordDeadEnd({ text: "Same attempt", reason: "Same reason" });
  const { markdown, omitted } = await pack.resume();
  expect([markdown.split("Same attempt").length - 1, omitted]).toEqual([1, { deadEnds: 2 }]);
});

test("starting a task, and a queried resume, bring up what earlier tasks learned about its subject", async () => {
  const { pack } = withFiles(0);
  await pack.startTask({ title: "First look at payments" });
  await pack.recordDeadEnd({ text: "Retrying the webhook inside the client", reason: "It is delivered twice" });
  await pack.recordDecision({ text: "The footer stays grey" });
  await pack.closeTask();
  const { related } = await pack.startTask({ title: "Make webhook retries safe" });
  expect(related).toMatchObject([{ type: "dead-end", reason: "It is delivered twice" }]);
  expect((await pack.resume()).markdown).not.toContain("delivered twice");
  const { markdown } = await pack.resume({ query: "webhook" });
  expect(markdown).toContain("dead end in first-look-at-payments: Retrying the webhook");
  expect(markdown).not.toContain("grey");
});
