import { setTimeout as pause } from "node:timers/promises";
import { gitWorkspace } from "@agentpack/git";
import { locate } from "@agentpack/store-fs";
import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

/** A chat whose hooks never get to the end of a look at the tree. */
async function hurriedChat() {
  const repo = tempRepo({ "src/pay.js": "send(order);\n", "src/cart.js": "cart\n", "README.md": "hi\n" });
  const pack = await openPack(repo, { client: "claude", chat: "one" });
  await pack.startTask({ title: "Pay" });
  const workspace = gitWorkspace(await locate(repo.root));
  workspace.snapshots.take = workspace.files.scan = () => new Promise(() => {});
  const hurried = await openPack(repo, { client: "claude", chat: "one", workspace });
  // File times are only trusted once their tick is over.
  const tell = (type, fields) =>
    pause(40).then(() => hurried.observe({ happening: { type, ...fields }, timeLimitMs: 200, finishes: true }));
  const finish = () => pack.observe({ happening: { type: "finish" }, finishes: true });
  const freshness = async () => (await pack.listEvidence()).evidence.map((run) => `${run.outcome} ${run.freshness}`);
  return { repo, pack, tell, finish, freshness };
}

const CALL = { call: "call_1", command: "npm test" };
const PASSED = { ...CALL, output: "# pass 2\n# fail 0", exitCode: 0 };

test("a check that hooks had no time to bind is bound afterwards, and then ages like any other", async () => {
  const { repo, tell, finish, freshness } = await hurriedChat();
  await tell("before-command", CALL);
  expect(await tell("after-command", PASSED)).toEqual({ unfinished: true });
  expect(await freshness()).toEqual(["passed unknown"]);
  expect(await finish()).toEqual({});
  expect(await freshness()).toEqual(["passed fresh"]);
  repo.write({ "src/pay.js": "send(order, key);\n" });
  expect(await freshness()).toEqual(["passed stale"]);
});

test.for([
  ["edited", (repo) => repo.write({ "src/pay.js": "send(order, key);\n" })],
  ["added", (repo) => repo.write({ "src/key.js": "key\n" })],
  ["removed", (repo) => repo.remove("src/cart.js")],
  ["renamed", (repo) => repo.git("mv", "src/cart.js", "src/basket.js")],
])("a check is never bound to files of which one was %s before the late look", async ([, change]) => {
  const { repo, tell, finish, freshness } = await hurriedChat();
  await tell("before-command", CALL);
  await tell("after-command", PASSED);
  change(repo);
  await finish();
  await tell("before-command", { ...CALL, call: "call_2" });
  await finish();
  await tell("after-command", { ...PASSED, call: "call_2" });
  repo.write({ "README.md": "later\n" });
  await finish();
  expect(await freshness()).toEqual(["passed unknown", "passed unknown"]);
});

test("a late look knows what a running check began on, and packages installed after it make it stale", async () => {
  const { repo, tell, finish, freshness } = await hurriedChat();
  repo.write({ ".gitignore": "node_modules\ncoverage\n", "node_modules/.package-lock.json": "1" });
  await tell("before-command", CALL);
  await finish();
  repo.write({ "coverage/report.html": "<p>" });
  await tell("after-command", PASSED);
  repo.write({ "node_modules/.package-lock.json": "2" });
  await finish();
  expect(await freshness()).toEqual(["passed stale"]);
  repo.write({ "node_modules/.package-lock.json": "1" });
  expect(await freshness()).toEqual(["passed fresh"]);
});

test("a turn gets its shell edits from a late look, and not what the user changed after it", async () => {
  const { repo, pack, tell, finish } = await hurriedChat();
  await tell("request", { text: "Add a key" });
  await finish();
  repo.write({ "src/pay.js": "send(order, key);\n" });
  await tell("stop", { message: "Added." });
  await pause(20);
  repo.write({ "src/cart.js": "the user's\n" });
  await finish();
  expect((await pack.log()).turns).toMatchObject([{ request: "Add a key", files: ["src/pay.js"] }]);
});
