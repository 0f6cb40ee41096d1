import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { BUG, FIX, PLAN, REQUEST, shop, TEST_COMMAND, TESTS } from "./kit.ts";

const worktrees = (repo) => repo.git("worktree", "list").split("\n").length;

test("triage sends a small request to one fix in place, and the user's task is current again afterwards", () => {
  const repo = shop({ triage: { json: { size: "small" } } }, TESTS);
  repo.ok("init", "--gitignore", "local");
  const { id } = repo.json("task", "start", "My own work").passport;
  const { code, stdout } = repo.pipeline(REQUEST, "--test-command", TEST_COMMAND);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/triage \[claude\] done.*\n {2}The request is small.*Result: passed/s),
  ]);
  expect([repo.git("status", "--porcelain"), repo.git("rev-list", "--count", "--all"), worktrees(repo)]).toEqual([
    "M src/charge.js",
    "1",
    1,
  ]);
  expect(repo.json("task", "passport").passport).toMatchObject({ id, status: "active" });
});

test("--quick never calls a fix passed that failed or had no test, and its edits can be taken back", () => {
  const repo = shop({ quick: { write: { "src/charge.js": "broken" }, say: "Tests pass." } }, TESTS);
  repo.write({ "src/charge.js": "// my edit\n" });
  const { code, last, stages } = repo.run(REQUEST, "--quick", "--test-command", TEST_COMMAND);
  expect([code, last.outcome, stages]).toEqual([1, "blocked", ["quick"]]);
  repo.ok(.../agentpack (restore .*?)`/.exec(last.message)[1].split(" "));
  expect(repo.read("src/charge.js")).toBe("// my edit\n");

  repo.play({});
  expect(repo.run(REQUEST, "--quick")).toMatchObject({ code: 0, last: { outcome: "unverified" } });
});

test("--ask answers read-only, as text, and makes no task", () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const repo = shop({ ask: { say: `\x1b[2JTwice, with ${secret}.` } });
  const { code, stdout, stderr } = repo.pipeline("--ask", "-v", "--force: how often does it charge?");
  expect([code, stdout]).toEqual([0, "Twice, with [REDACTED].\n"]);
  expect(stderr).toContain("| Twice, with [REDACTED].");
  expect(repo.calls()[0].prompt).toContain("--force: how often");
  expect([repo.json("task", "list").tasks, repo.git("status", "--porcelain")]).toEqual([[], ""]);
});

test("a read-only stage that writes is stopped by the fingerprint, and the way back works", () => {
  const repo = shop({ research: { write: FIX } });
  const { error } = repo.run(REQUEST, "--plan").last;
  expect(error).toMatchObject({ code: "out-of-scope", message: expect.stringContaining("src/charge.js") });
  repo.ok(.../agentpack (restore .*?)`/.exec(error.hint)[1].split(" "));
  expect(repo.read("src/charge.js")).toBe(BUG["src/charge.js"]);
});

test("--plan changes no file, and --task carries the plan out unless it is stale", () => {
  const repo = shop();
  const { last, stages, task } = repo.run(REQUEST, "--plan", "--test-command", TEST_COMMAND);
  expect([last.outcome, stages, repo.git("status", "--porcelain"), worktrees(repo)]).toEqual([
    "planned",
    ["research", "plan"],
    "",
    1,
  ]);
  repo.write({ "src/charge.js": "exports.charges = 4;\n" });
  repo.commit();
  expect(repo.run("--task", task)).toMatchObject({ code: 1, stages: [], last: { error: { code: "stale-plan" } } });
  repo.run("--task", task, "--plan");
  expect(repo.run("--task", task)).toMatchObject({ code: 0, last: { outcome: "passed" } });
});

test("--task carries out a plan that the user stored", () => {
  const repo = shop();
  repo.ok("init", "--gitignore", "local");
  const { id } = repo.json("task", "start", REQUEST).passport;
  repo.cli(["plan", "set", "--file", "-"], { input: JSON.stringify(PLAN) });
  const { last, stages } = repo.run("--task", id, "--test-command", TEST_COMMAND);
  expect([last.outcome, stages[0], repo.git("status", "--porcelain")]).toEqual(["passed", "worktree", ""]);
});

test("--dry-run checks the set-up and shows the stages, and writes nothing", () => {
  const repo = shop({}, { "package.json": '\ufeff{"scripts":{"test":"node --test"}}' });
  expect(repo.pipeline("--dry-run", "--build-agent", "codex").stdout).toMatch(
    /research +claude, read-only.*code +codex, writes.*`npm test`/s,
  );
  expect(repo.run("--dry-run", "--agent", "gemini")).toMatchObject({ code: 1, last: { error: { code: "no-client" } } });
  expect(repo.run("--dry-run", "--test-command", "pytset -q").last.error.message).toContain("no program `pytset`");
  expect([existsSync(repo.path(".agentpack")), repo.calls()]).toEqual([false, []]);
});

test("a specialist that hangs leaves the others' reports", () => {
  const research = [{ when: "Yours is: how it is tested", hang: true }, { say: "The count is wrong." }];
  const repo = shop({ research });
  const { last, events, task } = repo.run(REQUEST, "--plan", "--team", "--team-timeout", "10", "--team-budget", "300");
  expect(last.outcome).toBe("planned");
  const board = events.filter(({ type }) => type === "plan").at(-2).steps;
  expect(board.map(({ status }) => status)).toEqual(["completed", "failed", "completed"]);
  const notes = repo.json("replay", "--task", task, "--type", "note").events.map(({ text }) => text);
  expect(notes.sort()).toEqual([
    "The callers specialist: The count is wrong.",
    "The code specialist: The count is wrong.",
    expect.stringMatching(/^The tests specialist failed/),
  ]);
});

test.each([
  ["an API error reported as success", { apiError: "API Error: 400 overloaded" }, /overloaded/],
  ["a reply that does not parse", { say: "Sounds good!" }, /did not parse, twice.*Sounds good/],
])("%s is named, and the run goes on from there", (_, plan, message) => {
  const repo = shop({ plan });
  const { code, last, task } = repo.run(REQUEST, "--plan");
  expect([code, last.error.message, last.error.hint]).toEqual([
    1,
    expect.stringMatching(message),
    expect.stringContaining(task),
  ]);
  repo.play({});
  expect(repo.run("--task", task, "--plan")).toMatchObject({ code: 0, stages: ["plan"] });
});

test.each([
  [[], "no request"],
  [["x", "--quik"], "--quick"],
  [["x", "--agent", "clade"], "Did you mean claude"],
  [["x", "--ask", "--plan"], "do not go together"],
  [["x", "--max-rounds", "0"], "from 1 to 100"],
  [["x", "--model", "--json"], "needs a value"],
])("%j is wrong usage", (args, text) => {
  const { code, stdout, stderr } = shop().pipeline(...args);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(text)]);
});

test("one objection among a team of reviewers fails the round", () => {
  const objection = { when: "Yours is: edge cases", json: { approved: false, reason: "No refund case." } };
  const repo = shop({ review: [objection, { json: { approved: true } }] });
  const { last, stages } = repo.run(REQUEST, "--team-size", "2", "--max-rounds", "1");
  expect([last.outcome, stages.at(-1)]).toEqual(["blocked", "review"]);
  expect(last.message).toContain("No refund case.");
  expect(repo.calls().filter(({ stage }) => stage === "review")).toHaveLength(2);
});
