import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folder } from "#kit";
import { FIX, isRunning, PLAN, REQUEST, shop, TEST_COMMAND, TESTS } from "./kit.ts";

const TESTED = [REQUEST, "--test-command", TEST_COMMAND];
const passport = (repo, task) => repo.json("task", "passport", task).passport;
const deadEnds = (repo, task) => repo.json("replay", "--task", task, "--type", "dead-end").events;

test("a request becomes a verified commit in a worktree, and the user's tree and task stay as they are", () => {
  const repo = shop({
    critique: [{ json: { approved: false, reason: "Name the order." } }, { json: { approved: true } }],
  });
  repo.ok("init", "--gitignore", "local");
  const own = repo.json("task", "start", "My own work").passport.id;
  repo.write({ "notes.txt": "mine" });
  const index = readFileSync(repo.path(".git/index"));
  const agents = ["--agent", "claude", "--model", "m1", "--build-agent", "codex", "--plan-model", "m2"];
  const { code, last, stages, events, task } = repo.run(...TESTED, ...agents);

  expect([code, last.outcome]).toEqual([0, "passed"]);
  expect(stages.join(" ")).toBe(
    "triage research plan worktree write-tests critique write-tests critique code test commit",
  );
  expect(repo.git("show", "--name-only", "--format=%s", last.branch)).toBe(
    `${REQUEST}\n\nsrc/charge.js\ntest/charge.test.js`,
  );
  expect(readFileSync(repo.path(".git/index"))).toEqual(index);
  expect(repo.git("status", "--porcelain")).toBe("?? notes.txt");
  expect(repo.json("task", "passport").passport).toMatchObject({ id: own, status: "active" });
  expect(passport(repo, task)).toMatchObject({ status: "completed", verification: { status: "passed" } });
  expect(events).toContainEqual(expect.objectContaining({ type: "warning", code: "uncommitted-changes" }));
  expect(events).toContainEqual({ type: "stage-start", stage: "plan", agent: "claude", model: "m2" });
  expect(events).toContainEqual({ type: "stage-start", stage: "code", round: 1, agent: "codex", model: "m1" });

  const calls = repo.calls();
  expect(calls.findLast(({ stage }) => stage === "write-tests").prompt).toContain("Name the order.");
  expect(calls.at(-1)).toMatchObject({ cwd: last.worktree, prompt: expect.stringContaining("Holds the count") });
  const exported = (name) => repo.read(`.agentpack/tasks/${task}/exports/${name}.md`);
  expect(exported("research")).toContain("The count is wrong.");
  expect(exported("task")).toContain("Fix the count");
  expect(exported("status")).toMatch(/passed.*commit: Committed/s);
  expect(repo.run("--task", task).last.error.code).toBe("task-closed");
});

test("neither a model's word nor a changed test gets a commit, and a later run can still finish", () => {
  const [path] = Object.keys(TESTS);
  const code = [
    { write: { "src/charge.js": "exports.charges = 3;\n" }, say: "All tests pass." },
    { write: { [path]: "" }, say: "Simplified the test." },
  ];
  const repo = shop({ code });
  const { code: exit, last, task } = repo.run(...TESTED, "--max-rounds", "2");

  expect([exit, last.outcome, repo.git("rev-parse", last.branch)]).toEqual([
    1,
    "blocked",
    repo.git("rev-parse", "main"),
  ]);
  expect(passport(repo, task)).toMatchObject({
    status: "blocked",
    blockedReason: expect.stringContaining("Out of rounds"),
  });
  expect(folder(last.worktree).read(path)).toBe(TESTS[path]);
  expect(deadEnds(repo, task).map(({ text, reason }) => `${text} ${reason}`)).toEqual([
    expect.stringMatching(/All tests pass.*failed/),
    expect.stringMatching(/Simplified.*put back: test\/charge/),
  ]);
  expect(repo.calls().at(-1).prompt).toMatch(/Dead ends.*All tests pass/s);

  repo.play({});
  expect(repo.run("--task", task)).toMatchObject({ code: 0, stages: ["code", "test", "commit"] });
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s ends the agent and exits %i; another agent goes on at that stage", async (signal, exit) => {
  const repo = shop({ code: { write: { "half.txt": "half" }, hang: true } });
  const child = repo.startPipeline(...TESTED, "--agent", "claude");
  const pid = await repo.hanging();
  const [{ id }] = repo.json("task", "list").tasks;
  expect(repo.run("--task", id).last.error.code).toBe("locked");
  child.kill(signal);
  expect([(await once(child, "exit"))[0], isRunning(pid)]).toEqual([exit, false]);

  repo.play({});
  const { last, stages } = repo.run("--task", id, "--agent", "codex");
  expect([last.outcome, stages]).toEqual(["passed", ["code", "test", "commit"]]);
  expect(folder(last.worktree).read("half.txt")).toBe("half");
});

test("a rejecting commit hook blocks the task and loses nothing; what the tests leave is not committed", () => {
  const repo = shop({ code: [{ write: { "src/charge.js": "exports.charges = 3;\n" } }, { write: FIX }] });
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho 'no commits today' >&2\nexit 1\n" });
  chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
  const { code, last, task } = repo.run(REQUEST, "--test-command", `echo $$ > report.txt && ${TEST_COMMAND}`);
  expect([code, last.message]).toEqual([1, expect.stringContaining("no commits today")]);

  repo.remove(".git/hooks/pre-commit");
  expect(repo.run("--task", task)).toMatchObject({ code: 0, stages: ["commit"], last: { outcome: "passed" } });
  expect(folder(last.worktree).git("status", "--porcelain")).toBe("?? report.txt");
});

test("a commit hook that breaks the code has its commit taken back", () => {
  const repo = shop();
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho 'exports.charges = 9' > src/charge.js\ngit add src\n" });
  chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
  const { last } = repo.run(...TESTED);
  expect([last.outcome, repo.git("rev-parse", last.branch)]).toEqual(["blocked", repo.git("rev-parse", "main")]);
});

test("where no test is practical, a reviewer judges the criteria and the result is accepted", () => {
  const review = [{ json: { approved: false, reason: "Say why." } }, { json: { approved: true } }];
  const repo = shop({ plan: { json: { ...PLAN, testable: false } }, review });
  const { last, stages, task } = repo.run(REQUEST);
  expect([last.outcome, stages.slice(4).join(" ")]).toEqual(["accepted", "code test review code test review commit"]);
  expect(passport(repo, task).verification.status).toBe("accepted");
  expect(repo.calls().at(-1).prompt).toMatch(/One charge.*\+exports.charges = 1/s);
  expect(existsSync(last.worktree)).toBe(true);
});
