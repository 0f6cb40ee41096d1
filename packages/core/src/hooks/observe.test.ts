import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

async function working(task = true) {
  const repo = tempRepo({ "src/pay.js": "send(order);\n", "web/cart.js": "cart\n", "README.md": "hi\n" });
  const pack = await openPack(repo);
  if (task) await pack.startTask({ title: "Pay", objective: "Charge once", writeScope: ["src"], nextActions: ["Go"] });
  const chat =
    (name, client = "claude") =>
    (type, fields = {}) =>
      pack.with({ client, chat: name }).observe({ happening: { type, ...fields } });
  const block = () => repo.write({ ".agentpack/config.json": '{"packFormat":1,"gateMode":"block"}' });
  return { repo, pack, chat, block };
}

async function runTests(tell, call, exitCode) {
  await tell("before-command", { call, command: "npm test" });
  await tell("after-command", { call, command: "npm test", output: "done", exitCode });
}

test("a chat stays with its task when another switches, and goes along when it switches itself", async () => {
  const { repo, pack, chat, block } = await working();
  block();
  const tell = chat("one");
  await tell("start", { source: "startup" });
  repo.write({ "src/pay.js": "edited\n" });
  await pack.parkTask();
  await pack.startTask({ title: "Cart", writeScope: ["web"] });
  expect((await tell("start", { source: "compact" })).context).toMatch(
    /Charge once.*Edited for this task so far: src\/pay.js/s,
  );
  expect(await tell("before-edit", { paths: ["src/pay.js"] })).toEqual({});
  expect((await tell("before-edit", { paths: ["web/cart.js"] })).deny).toContain("Outside the write scope");
  await tell("after-command", { command: "agentpack task switch cart", output: "" });
  expect(await tell("before-edit", { paths: ["web/cart.js"] })).toEqual({});
});

test("a chat that is started for a named task hears of that one, and records nothing into the current one", async () => {
  const { pack } = await working();
  const { passport } = await pack.startTask({ title: "Cart", objective: "Round the total", parked: true });
  const start = (task) =>
    pack.with({ task, client: "claude", chat: task }).observe({ happening: { type: "start", source: "startup" } });
  const before = (await pack.passport()).passport;

  const { context } = await start(passport.id);

  expect(context).toContain("Round the total");
  expect(context).not.toContain("Charge once");
  expect((await pack.passport()).passport).toEqual(before);
  expect((await start("no-such-task")).context).toContain("Charge once");
});

test("on another branch, hooks mention the task and neither gate nor record into it", async () => {
  const { repo, pack, chat, block } = await working();
  block();
  repo.git("checkout", "--orphan", "hotfix");
  repo.commit("Another line of work");
  const tell = chat("one");
  expect((await tell("start", { source: "startup" })).context).toMatch(/^[^\n]*"Pay" is on main[^\n]*$/);
  expect(await tell("before-edit", { paths: ["web/cart.js"] })).toEqual({});
  await runTests(tell, "call_1", 1);
  expect((await pack.listEvidence()).evidence).toEqual([]);
});

test("a file's records are told once, three at most, and 1,000 tokens in a chat", async () => {
  const { pack, chat } = await working();
  for (let i = 0; i < 5; i++) await pack.recordDecision({ text: `Choice ${i}`, files: ["src/pay.js"] });
  await pack.recordDeadEnd({ text: "Retry in the client", reason: "Twice", files: ["src/pay.js"] });
  const tell = chat("one");
  const lines = (await tell("read", { paths: ["src/pay.js"] })).context.split("\n");
  expect(lines).toHaveLength(4);
  expect(lines[1]).toMatch(/\d{4}-\d\d-\d\d dead end: Retry in the client/);
  expect(await tell("before-edit", { paths: ["src/pay.js"] })).toEqual({});

  let told = "";
  for (let i = 0; i < 30; i++) {
    await pack.recordDecision({ text: "A long decision about this file. ".repeat(6), files: [`src/f${i}.js`] });
    told += (await tell("read", { paths: [`src/f${i}.js`] })).context ?? "";
  }
  expect(told).toContain("src/f0.js");
  expect(countTokens(told)).toBeLessThanOrEqual(1000);
});

test("an edit is saved, and a repeated dead end is named", async () => {
  const { repo, pack, chat } = await working();
  await pack.checkpoint({ summary: "Before" });
  repo.write({ "src/pay.js": "scheduleRetry(order);\n" });
  await pack.recordDeadEnd({ text: "Retry", reason: "Charges twice", files: ["src/pay.js"], revert: true });
  repo.write({ "src/pay.js": "send(order);\nscheduleRetry(order);\n" });
  expect((await chat("one")("after-edit", { paths: ["src/pay.js"] })).context).toContain("Charges twice");
  const latest = (await pack.listCheckpoints({ all: true })).checkpoints.at(-1);
  expect(latest).toMatchObject({ kind: "auto", tool: "claude hook" });
  expect((await pack.diff({ from: latest.id })).files).toEqual([]);
});

test("a check is captured once and bound to the files, and `agentpack run` is left to itself", async () => {
  const { pack, chat } = await working();
  await runTests(chat("one"), "call_1", 1);
  await runTests(chat("one", "cursor"), "call_1", 1);
  await chat("one")("after-command", { call: "call_2", command: "agentpack run -- npm test", output: "", exitCode: 0 });
  await chat("one")("after-command", { call: "call_3", command: "npm run lint", output: "", exitCode: 0 });
  await chat("one")("after-command", {
    call: "call_4",
    command: "npm run build",
    output: "",
    exitCode: 0,
    background: true,
  });
  expect((await pack.listEvidence()).evidence).toMatchObject([
    { key: "call:call_1", outcome: "failed", origin: "hook", freshness: "fresh" },
    { family: "lint", outcome: "passed", freshness: "unknown" },
    { family: "build", outcome: "unknown" },
  ]);
});

test("a check beside `agentpack run` in one line is not lost", async () => {
  const { pack, chat } = await working();
  const command = `agentpack --role builder run "npm run lint && npm run build"; npm test`;
  await chat("one")("after-command", { call: "call_1", command, output: "", exitCode: 1 });
  expect((await pack.listEvidence()).evidence).toMatchObject([{ family: "test", outcome: "failed", command }]);
});

test("a false claim is recorded, and sends the agent back once in block mode, unless only documentation changed", async () => {
  const { repo, pack, chat, block } = await working();
  const tell = chat("one");
  const stop = () => tell("stop", { message: "All tests pass." });
  await runTests(tell, "call_1", 1);
  expect(await stop()).toEqual({});
  expect((await pack.resume()).markdown).toContain("test claimed passed: contradicted");
  block();
  expect((await stop()).sendBack).toContain("contradicted");
  expect(await stop()).toEqual({});
  await tell("request", { text: "Fix it" });
  await runTests(tell, "call_2", 0);
  repo.write({ "README.md": "edited\n" });
  expect(await stop()).toEqual({});
});

test("a hook out of time still records the check, and the next resume says what it skipped", async () => {
  const { pack } = await working();
  const hurried = pack.with({ client: "claude", chat: "one" });
  const call = { call: "call_1", command: "npm test" };
  await hurried.observe({ happening: { type: "before-command", ...call }, timeLimitMs: 0 });
  await hurried.observe({ happening: { type: "after-command", ...call, output: "", exitCode: 0 }, timeLimitMs: 0 });
  expect((await pack.listEvidence()).evidence).toMatchObject([{ outcome: "passed", freshness: "unknown" }]);
  expect((await pack.resume()).markdown).toContain("skipped: the fingerprint before npm test");
  // The abandoned snapshot has to end before its folder is removed.
  await pack.checkpoint({ summary: "Settled" });
});

test("a start and a first prompt that arrive together give the handoff once, and the turn stays open", async () => {
  const { pack, chat } = await working();
  const tell = chat("one", "copilot");
  const told = await Promise.all([
    tell("start", { source: "startup", afterPrompt: true }),
    tell("request", { text: "Add a key" }),
  ]);
  expect(told.filter(({ context }) => context?.includes("Charge once"))).toHaveLength(1);
  await tell("stop", { message: "Added." });
  expect((await pack.log()).turns).toMatchObject([{ request: "Add a key" }]);
});

test("a commit is recorded once, and the task has then seen it", async () => {
  const { repo, pack, chat } = await working();
  repo.commit("Add the key");
  await chat(undefined, "git")("commit");
  await chat(undefined, "git")("commit");
  expect((await pack.replay({ types: ["commit"] })).events).toMatchObject([{ subject: "Add the key" }]);
  expect((await pack.auditTask()).findings).toEqual([]);
});
