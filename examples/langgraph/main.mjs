// node main.mjs <folder> [--step]
// Makes a small project with a bug in a new folder, and fixes it. Run again, it goes on where it stopped.
// With --step, each turn of the model waits for Enter.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { createPack } from "@agentpack/core";
import { gitWorkspace } from "@agentpack/git";
import { fsStore, initPack, locate } from "@agentpack/store-fs";
import { buildGraph } from "./graph.mjs";
import { ScriptedModel } from "./model.mjs";

const BUGGY = "export const total = (prices) => prices.reduce((sum, price) => sum + price);\n";
const TEST = `import assert from "node:assert";
import test from "node:test";
import { total } from "./src/total.mjs";

test("an empty cart totals zero", () => assert.equal(total([]), 0));
`;

const { values, positionals } = parseArgs({ options: { step: { type: "boolean" } }, allowPositionals: true });
const root = resolve(positionals[0] ?? ".");
if (!existsSync(root)) {
  mkdirSync(join(root, "src"), { recursive: true });
  writeFileSync(join(root, "src/total.mjs"), BUGGY);
  writeFileSync(join(root, "total.test.mjs"), TEST);
  execFileSync("git", ["init", "--quiet"], { cwd: root, stdio: "ignore" });
} else if (!existsSync(join(root, "total.test.mjs"))) {
  console.error("Name a folder that does not exist yet, or one that this example made.");
  process.exit(2);
}

const place = await locate(root);
await initPack(place, { gitignore: "local" });
const pack = createPack({ store: fsStore(place), workspace: gitWorkspace(place) });
// The key gives every run the same task.
const { passport } = await pack.startTask({ title: "Total an empty cart", writeScope: ["src"], key: "example" });

const input = values.step ? createInterface({ input: process.stdin }) : undefined;
const lines = input?.[Symbol.asyncIterator]();
const model = new ScriptedModel(async (turn) => {
  console.log(turn);
  await lines?.next();
});
await buildGraph({ pack, model, root }).invoke({ taskId: passport.id });
input?.close();
console.log(`\n${(await pack.resume({ preset: "quick" })).markdown}`);
