import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "./chats.ts";

const BASE = "export function pay(order) {\n  send(order);\n}\n";
const RETRY = "export function retry(order) {\n  backOff(order.attempts);\n  send(order);\n}\n";

async function shop() {
  const world = await project({ "src/pay.js": BASE });
  const one = world.chat("one");
  await one.start();
  /** The request behind each stretch of lines. */
  async function stories(file = "src/pay.js") {
    const { lines, turns } = await world.pack.why({ file });
    return lines.map(({ from, to, turn }) => [from, to, turns.find(({ id }) => id === turn)?.request ?? null]);
  }
  async function turn(request, content) {
    await one.ask(request);
    await one.edit("src/pay.js", content);
    await one.stop();
  }
  return { ...world, one, stories, turn };
}

test("a line is told from its twin, and one that a person wrote is given to no turn", async () => {
  const { repo, turn, stories } = await shop();
  await turn("Retry a failed payment", BASE + RETRY);
  const mine = "const LIMIT_IN_CENTS = 500;\n";
  repo.write({ "src/pay.js": mine + BASE + RETRY });
  await turn("Log each payment", `${mine + BASE + RETRY}logEveryPayment();\n`);
  expect(await stories()).toEqual([
    [1, 1, null],
    [2, 4, null],
    [5, 8, "Retry a failed payment"],
    [9, 9, "Log each payment"],
  ]);
});

test("with no snapshot to compare with, a file that is written whole keeps its older lines", async () => {
  const { repo, pack, chat } = await project({ "src/pay.js": BASE });
  const unseen = chat("no start");
  await unseen.tell("request", { text: "Log each payment" }, { timeLimitMs: 0 });
  await unseen.edit("src/pay.js", `${BASE}logEveryPayment();\n`);
  repo.git("add", "-A");
  repo.git("commit", "--amend", "-m", "All at once");
  const { lines } = await pack.why({ file: "src/pay.js" });
  expect(lines.filter(({ turn }) => turn)).toMatchObject([{ from: 4, to: 4 }]);
});

test("indenting or moving a file by shell writes no line, and a shell's own edit does", async () => {
  const { repo, one, turn, stories } = await shop();
  await turn("Retry a failed payment", BASE + RETRY);
  await one.ask("Tidy the payment code");
  await one.edit("src/pay.js", (BASE + RETRY).replaceAll("  ", "\t"));
  await one.shell("mv src/pay.js src/charge.js", () => renameSync(repo.path("src/pay.js"), repo.path("src/charge.js")));
  await one.stop();
  await one.ask("Wait longer between tries");
  await one.shell("sed -i s/attempts/attempts*2/ src/charge.js", () =>
    repo.write({ "src/charge.js": repo.read("src/charge.js").replace("attempts", "attempts*2") }),
  );
  expect((await stories("src/charge.js")).map(([from, , request]) => [from, request])).toEqual([
    [1, null],
    [4, "Retry a failed payment"],
    [5, "Wait longer between tries"],
    [6, "Retry a failed payment"],
  ]);
});

test("tests count for a line only if it was in place as they ran", async () => {
  const { repo, pack, one } = await shop();
  const tests = async () => (await pack.why({ file: "src/pay.js:5" })).lines[0].tests;
  await one.ask("Retry a failed payment");
  await one.test(0);
  await one.edit("src/pay.js", BASE + RETRY);
  expect(await tests()).toEqual([]);
  await one.shell("git stash", () => repo.git("stash"));
  await one.test(0);
  await one.shell("git stash pop", () => repo.git("stash", "pop"));
  expect(await tests()).toEqual([]);
  await one.test(1);
  await one.shell("agentpack run -- npm test", () => {
    repo.write({ "package.json": '{"scripts": {"test": "node -e 0"}}' });
    return pack.run({ command: "npm test" });
  });
  expect(await tests()).toMatchObject([
    { outcome: "failed", confirmed: true },
    { outcome: "passed", confirmed: true },
  ]);
});

test("tests count whoever ran them, for just the lines that they had", async () => {
  const { repo, pack, chat, turn } = await shop();
  const tests = async () =>
    (await pack.why({ file: "src/pay.js" })).lines.map(({ to, tests }) => [to, ...tests.map(({ outcome }) => outcome)]);
  await turn("Retry a failed payment", BASE + RETRY);
  const two = chat("two", "codex");
  await two.ask("Do the tests pass?");
  await two.test(1);
  expect(await tests()).toEqual([
    [3, "failed"],
    [7, "failed"],
  ]);

  repo.write({ "package.json": '{"scripts": {"test": "node -e 0"}}' });
  await pack.run({ command: "npm test" });
  await turn("Log each payment", `${BASE + RETRY}logEveryPayment();\n`);
  expect(await tests()).toEqual([[3, "passed"], [7, "passed"], [8]]);
});

test("with no snapshot, a run counts only for a file that is the same", async () => {
  const { repo, pack } = await project({
    "a.js": BASE,
    "b.js": BASE,
    "package.json": '{"scripts": {"test": "node -e 0"}}',
  });
  const settings = JSON.parse(repo.read(".agentpack/config.json"));
  repo.write({ ".agentpack/config.json": JSON.stringify({ ...settings, checkpoint: { auto: false } }) });
  await pack.run({ command: "npm test" });
  expect((await pack.listCheckpoints({ all: true })).checkpoints).toEqual([]);
  repo.write({ "b.js": BASE + RETRY });
  const tests = async (file) => (await pack.why({ file })).lines.flatMap(({ tests }) => tests);
  expect(await tests("a.js")).toMatchObject([{ outcome: "passed", confirmed: true }]);
  expect(await tests("b.js")).toEqual([]);
});

test("a line that a turn changed and put back stays with the turn that wrote it", async () => {
  const { one, turn, stories } = await shop();
  await turn("Retry a failed payment", BASE + RETRY);
  await one.ask("Make it faster");
  await one.edit("src/pay.js", BASE + RETRY.replace("backOff(order.attempts)", "hurry()"));
  await one.edit("src/pay.js", `${BASE + RETRY}warmTheCacheUp();\n`);
  expect((await stories()).slice(1)).toEqual([
    [4, 7, "Retry a failed payment"],
    [8, 8, "Make it faster"],
  ]);
});

test("a yes leads back to what was asked, with the decisions of that turn and about the file", async () => {
  const { pack, one } = await shop();
  await pack.recordDeadEnd({ text: "A fixed delay", reason: "It floods the bank", files: ["src/pay.js"] });
  await pack.recordDecision({ text: "Use tabs in the cart", files: ["web/cart.js"] });
  await one.ask("Could payments be retried?");
  await one.stop("Shall I add a back-off?");
  await one.ask("yes");
  await one.edit("src/pay.js", BASE + RETRY);
  await one.pack.recordDecision({ text: "Double the delay each time" });
  await one.stop("It backs off now.");
  const { turns, records } = await pack.why({ file: "src/pay.js:5" });
  expect(turns).toMatchObject([
    { request: "yes", following: "Could payments be retried?", account: "It backs off now." },
  ]);
  expect(records.map(({ text }) => text)).toEqual(["Double the delay each time", "A fixed delay"]);
});

test("each hunk of a diff has its turn, and a turn has its diff until the snapshots go", async () => {
  const { repo, pack, turn, stories } = await shop();
  const middle = Array.from({ length: 12 }, (_, n) => `step(${n});\n`).join("");
  repo.write({ "src/pay.js": `removeThisDebugCall();\n${middle}` });
  const { id: from } = (await pack.checkpoint({ summary: "Before" })).checkpoint;
  await turn("Retry a failed payment", `removeThisDebugCall();\n${middle}${RETRY}`);
  await turn("Drop the debug call", middle + RETRY);
  const { hunks, turns } = await pack.whyChanged(
    await pack.diff({ from, patch: true }).then(({ files }) => ({ files })),
  );
  const asked = (id) => turns.find((one) => one.id === id).request;
  expect(hunks.map((hunk) => hunk.turns.map(asked))).toEqual([["Drop the debug call"], ["Retry a failed payment"]]);

  const changed = async () => (await pack.show({ id: turns[0].id })).turn;
  expect((await changed()).diff[0].patch.match(/^[-+](?![-+]).*/gm)).toEqual(
    RETRY.match(/.+/g).map((line) => `+${line}`),
  );
  rmSync(repo.path(".agentpack/shadow.git"), { recursive: true });
  expect(await changed()).toMatchObject({ diff: [], notCompared: ["src/pay.js"] });
  expect((await stories("src/pay.js:13-14")).at(-1)).toEqual([13, 14, "Retry a failed payment"]);
});

test("a forgotten request does not pass its lines to the one before, and a forgotten chat leaves none", async () => {
  const { pack, turn, stories } = await shop();
  await turn("Retry a failed payment", BASE + RETRY);
  await turn("Log each payment", `${BASE + RETRY}logEveryPayment();\n`);
  await pack.forget({ id: (await pack.log()).turns[1].id, write: true });
  expect((await stories()).slice(1)).toEqual([
    [4, 7, "Retry a failed payment"],
    [8, 8, null],
  ]);
  expect(await pack.with({ withoutChats: true }).why({ file: "src/pay.js" })).toMatchObject({ turns: [] });
  await pack.forget({ id: "one", write: true });
  expect(await pack.why({ file: "src/pay.js" })).toMatchObject({ turns: [] });
});

test("a chat keeps no word and no line hash of an edit to a file of secrets", async () => {
  const { repo, one } = await shop();
  await one.ask("Set up the database");
  for (const path of [".env", ".pgpass", "config/secrets.yaml"])
    await one.edit(path, "db:5432:shop:app:Horse_Battery\n");
  const ledger = repo.read(".git/agentpack/chats/one/events.jsonl");
  expect(ledger).toContain(".pgpass");
  expect(ledger).not.toMatch(/Horse_Battery|"hash"/);
});
