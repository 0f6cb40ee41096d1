import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

const VIEWS = ["state.json", "sources.json", "passport.json"];

test("zero-filling any view or cache file changes no answer", async () => {
  const repo = tempRepo({ "pay.js": "1\n", "cart.js": "1\n" });
  const warnings = [];
  const now = new Date();
  const open = () => openPack(repo, { now: () => now, onWarning: (warning) => warnings.push(warning) });
  const pack = await open();
  await pack.note({ text: "Before any task" });
  await pack.startTask({ title: "Fix billing" });
  await pack.recordSource({ path: "pay.js", summary: "Retries the charge" });
  // Some caches are kept only for a ledger or a list that is worth it.
  for (let n = 0; n < 300; n++) await pack.recordDecision({ text: `Charge ${n} ${"and more ".repeat(30)}` });
  for (let n = 0; n < 20; n++) await pack.startTask({ title: `Later ${n}`, parked: true });
  await pack.run({ command: [process.execPath, "-e", "0"], family: "test" });
  await pack.checkpoint({ summary: "Green" });
  repo.write({ "pay.js": "2\n" });

  // A new pack each time, so that nothing is answered from memory.
  const answers = async () => {
    const reader = await open();
    return [await reader.resume(), await reader.search({ query: "retries" }), await reader.listTasks()];
  };
  const expected = await answers();
  const disposable = readdirSync(repo.path(".agentpack"), { recursive: true })
    .filter((path) => path.startsWith("cache") || (VIEWS.includes(basename(path)) && !path.includes("later")))
    .filter((path) => statSync(repo.path(".agentpack", path)).isFile());
  expect(disposable.filter((path) => path.startsWith("cache")).length).toBeGreaterThanOrEqual(6);

  for (const path of disposable) {
    const file = repo.path(".agentpack", path);
    writeFileSync(file, Buffer.alloc(readFileSync(file).length));
    expect(await answers(), path).toEqual(expected);
  }
  expect(warnings).toEqual([]);
});
