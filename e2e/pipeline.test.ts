import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder, sample } from "#kit";
import { openEditor } from "../packages/pipeline/test/acp-kit.ts";
import type { Client } from "./clients/client.ts";
import { claude, codex } from "./clients/index.ts";
import { machine } from "./machine.ts";
import type { Step } from "./model/replies.ts";
import { byStage, type Play, saying, stageOf } from "./model/stages.ts";
import { processesIn, type Run, startPipeline } from "./pipeline.ts";
import { FAILURE, installedProject, OBJECTIVE, type Project, project } from "./project.ts";

const FIX = "exports.charges = 1;";
const TEST = `require("node:test")("charges once", () => require("node:assert").equal(require("../src/charge.js").charges, 1));`;
const PLAN = { goal: OBJECTIVE, files: ["src/charge.js"], steps: ["Mend the count"], validation: ["One charge"] };
const STAGES = ["triage", "research", "plan", "worktree", "write-tests", "critique", "code", "test", "commit"];
const PATIENTLY = { timeout: 200_000 };

/** `npm test` runs every file in test/, so that it takes in a new one. */
function shop(repo = project()): Project {
  repo.write({ "package.json": JSON.stringify({ name: "shop", private: true, scripts: { test: "node --test" } }) });
  repo.commit();
  return repo;
}

const worktreeOf = (repo: Project) =>
  [...repo.git("worktree", "list", "--porcelain").matchAll(/^worktree (.+)$/gm)][1]?.[1] ?? "";

function rewrite(repo: Project, client: Client, line: string): Step[] {
  const path = join(worktreeOf(repo), "src", "charge.js");
  // Claude Code overwrites only a file that it has read.
  return [...(client === claude ? [{ tool: "Read", input: { file_path: path } }] : []), client.create(path, line)];
}

/** A user of this client, whose model does each stage well unless told otherwise. */
const userOf = (repo: Project, client: Client, plays: Record<string, Play> = {}) =>
  machine(
    repo,
    [client],
    byStage({
      triage: () => [saying("It needs a test.", { size: "large", reason: "The cause is unknown." })],
      research: () => [
        saying("The count is two.", { sources: [{ path: "src/charge.js", summary: "Holds the count" }] }),
      ],
      plan: () => [saying("One step.", PLAN)],
      "write-tests": () => [
        client.create(join(worktreeOf(repo), "test", "once.test.js"), TEST),
        { text: "Added a test." },
      ],
      critique: () => [saying("Sound.", { approved: true, reason: "It fails for the right reason." })],
      code: () => [...rewrite(repo, client, FIX), { text: "Set the count to one." }],
      ...plays,
    }),
  );

/** The user's HEAD, index and files. */
const usersTree = (repo: Project) =>
  ["symbolic-ref HEAD", "rev-parse HEAD", "ls-files --stage", "status --porcelain -uall", "diff", "stash list"].map(
    (line) => repo.git(...line.split(" ")),
  );

const passportOf = (repo: Project, task: string) => repo.json("task", "passport", task).passport;

function expectCommitted(repo: Project, { code, last, task, output }: Run) {
  expect([code, last.outcome], output).toEqual([0, "passed"]);
  expect(repo.git("rev-list", `main..${last.branch}`)).toBe(last.commit);
  expect(repo.git("diff", "--name-only", `main...${last.commit}`)).toBe("src/charge.js\ntest/once.test.js");
  expect(repo.git("show", `${last.commit}:src/charge.js`)).toBe(FIX);
  expect(passportOf(repo, task).status).toBe("completed");
  expect(processesIn(repo)).toEqual([]);
}

describe.each(sample("pipeline", [claude, codex]))("the pipeline under $name", (client) => {
  const agent = ["--agent", client.name];

  test("takes a bug from request to commit, and leaves the user's unfinished work alone", async () => {
    const repo = shop();
    repo.write({ "notes.md": "staged\n" });
    repo.git("add", "notes.md");
    repo.write({ "notes.md": "staged, then edited\n", "draft.txt": "untracked\n" });
    const before = usersTree(repo);
    const user = await userOf(repo, client);

    const run = await startPipeline(repo, user, OBJECTIVE, ...agent).ended;

    expectCommitted(repo, run);
    expect(run.stages).toEqual(STAGES);
    expect(user.requests.find((body) => stageOf(body) === "code")).toContain(FAILURE);
    expect(usersTree(repo)).toEqual(before);
    expect(repo.read("draft.txt")).toBe("untracked\n");
  });

  test("makes no commit for a model that only says that the tests pass", async () => {
    const repo = shop();
    const code = () => [...rewrite(repo, client, "exports.charges = 3;"), { text: "Fixed it. All tests pass." }];
    const user = await userOf(repo, client, { code });

    const run = await startPipeline(repo, user, OBJECTIVE, ...agent, "--max-rounds", "2").ended;

    expect([run.code, run.last.outcome], run.output).toEqual([1, "blocked"]);
    expect(run.stages.slice(-4)).toEqual(["code", "test", "code", "test"]);
    expect(user.requests.at(-1)).toContain("Round 1: Fixed it. All tests pass.");
    expect(passportOf(repo, run.task).status).toBe("blocked");
    expect(repo.git("rev-list", `main..${run.last.branch}`)).toBe("");
    expect(folder(worktreeOf(repo)).read("src/charge.js")).toBe("exports.charges = 3;\n");
  });

  test("works where Agentpack is installed, and keeps the user's own task current", async () => {
    const repo = shop(installedProject(client));
    const before = [usersTree(repo), repo.json("task", "passport").passport];
    // The user's own task may write only in src, so its gate would deny the new test.
    const config = JSON.parse(repo.read(".agentpack/config.json"));
    repo.write({ ".agentpack/config.json": JSON.stringify({ ...config, gateMode: "block" }) });

    const user = await userOf(repo, client);

    const run = await startPipeline(repo, user, "Stop the double charge", ...agent).ended;

    expectCommitted(repo, run);
    expect([usersTree(repo), repo.json("task", "passport").passport]).toEqual(before);
    // No hook gave a stage the resume of the user's task.
    expect(user.requests[0]).not.toContain(OBJECTIVE);
  });
});

test.for(
  sample("signal", [
    { first: claude, second: codex, signal: "SIGKILL", code: "SIGKILL" },
    { first: codex, second: claude, signal: "SIGTERM", code: 143 },
  ] as const),
)(
  "a run that gets $signal in the code loop under $first.name is finished under $second.name",
  async ({ first, second, signal, code }) => {
    const repo = shop();
    const before = usersTree(repo);
    const halfway = () => rewrite(repo, first, "exports.charges = undefined;");
    const user = await userOf(repo, first, { code: () => [...halfway(), "hang"] });
    const { child, ended } = startPipeline(repo, user, OBJECTIVE, "--agent", first.name);
    const waiting = () => user.requests.filter((body) => stageOf(body) === "code").length > halfway().length;
    await expect.poll(() => waiting() || child.exitCode !== null, PATIENTLY).toBe(true);
    // The pipeline, the watchdog and the agent.
    expect(processesIn(repo).length).toBeGreaterThanOrEqual(3);

    child.kill(signal);
    const stopped = await ended;

    expect(stopped.code, stopped.output).toBe(code);
    // A killed pipeline cannot wait for its watchdog.
    if (signal === "SIGKILL") await expect.poll(() => processesIn(repo), PATIENTLY).toEqual([]);
    expect(processesIn(repo)).toEqual([]);

    const next = await userOf(repo, second);
    const run = await startPipeline(repo, next, "--task", stopped.task, "--agent", second.name).ended;

    expectCommitted(repo, run);
    expect(run.stages).toEqual(["code", "test", "commit"]);
    for (const known of [OBJECTIVE, "Mend the count", "test/once.test.js"]) expect(next.requests[0]).toContain(known);
    expect(usersTree(repo)).toEqual(before);
  },
);

test("over ACP, an editor has Codex plan, and then build after one permission", async () => {
  const repo = shop();
  const before = usersTree(repo);
  const { env } = await userOf(repo, codex);
  const editor = await openEditor({ cwd: repo.root, env, args: ["--agent", "codex"] });
  onTestFinished(async () => void (await editor.quit()));
  const session = await editor.newSession();

  await session.setMode("plan");
  expect(await session.prompt(OBJECTIVE)).toBe("end_turn");
  expect([editor.permissions, worktreeOf(repo)]).toEqual([[], ""]);
  await session.setMode("build");
  expect(await session.prompt("Go ahead")).toBe("end_turn");

  const [{ branch, status }] = repo.json("task", "list").tasks;
  expect(status, editor.said()).toBe("completed");
  expect(repo.git("show", `${branch}:src/charge.js`)).toBe(FIX);
  expect(editor.permissions).toHaveLength(1);
  expect(editor.calls().at(-1)).toMatchObject({ title: "Commit", status: "completed" });
  expect(editor.said()).toContain(`git merge ${branch}`);
  expect(usersTree(repo)).toEqual(before);
  expect(await editor.quit()).toBe(0);
});
