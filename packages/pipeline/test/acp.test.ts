import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { choose, openEditor } from "./acp-kit.ts";
import { BUG, FIX, isRunning, REQUEST, shop, TEST_COMMAND } from "./kit.ts";

const SMALL = { triage: { json: { size: "small" } } };
const tasks = (repo) => repo.json("task", "list").tasks;

async function editorOn(repo, options = {}) {
  const editor = await openEditor({ cwd: repo.root, env: repo.env, ...options });
  onTestFinished(async () => void (await editor.quit()));
  return editor;
}

test("a plan made in one process is loaded in the next, where a go-ahead builds it", async () => {
  const repo = shop();
  const args = ["--test-command", TEST_COMMAND];
  const first = await editorOn(repo, { args });
  const { id, setMode, prompt, modes } = await first.newSession();
  expect(first.initialized.agentCapabilities.loadSession).toBe(true);
  expect(modes.availableModes.map((mode) => mode.id)).toEqual(["ask", "plan", "build"]);
  await setMode("plan");
  expect(await prompt(REQUEST)).toBe("end_turn");
  await prompt("go");
  expect(first.said()).toContain("Switch to Build mode");
  expect([first.permissions, repo.git("status", "--porcelain"), await first.quit()]).toEqual([[], "", 0]);

  const editor = await editorOn(repo, { args });
  const session = await editor.loadSession(id);
  const steps = () => editor.updates.findLast((update) => update.sessionUpdate === "plan").entries;
  expect([session.modes.currentModeId, editor.said("user")]).toEqual(["plan", `${REQUEST}go`]);
  expect(editor.calls().map(({ title }) => title)).toEqual(["Research (claude)", "Plan (claude)"]);
  expect(steps()).toMatchObject([{ content: "Fix the count", status: "pending" }]);

  await session.setMode("build");
  expect(await session.prompt("OK, go ahead!")).toBe("end_turn");
  const [task] = tasks(repo);
  expect(repo.json("task", "passport", task.id).passport).toMatchObject({ status: "completed", constraints: [] });
  expect(repo.git("show", `${task.branch}:src/charge.js`)).toBe(FIX["src/charge.js"].trim());
  expect([editor.permissions.length, editor.calls().at(-1).title]).toEqual([1, "Commit"]);
  expect(editor.calls().filter(({ status }) => status !== "completed")).toEqual([]);
  expect(steps()).toMatchObject([{ status: "completed" }]);
  expect(editor.said()).toContain(`git merge ${task.branch}`);
  for (const line of editor.output.stdout.trim().split("\n")) expect(JSON.parse(line).jsonrpc).toBe("2.0");
});

test("nothing is written until it is allowed; an instruction joins the task, and a finished task is left behind", async () => {
  const repo = shop(SMALL);
  const answers = [choose("reject"), { outcome: { outcome: "cancelled" } }, choose("allow"), choose("reject")];
  const editor = await editorOn(repo, { onPermission: () => answers.shift() });
  const { prompt } = await editor.newSession();
  expect([await prompt(REQUEST), await prompt("continue")]).toEqual(["end_turn", "cancelled"]);
  expect(repo.read("src/charge.js")).toBe(BUG["src/charge.js"]);

  await prompt("Go, but keep the export's name");
  expect(repo.read("src/charge.js")).toBe(FIX["src/charge.js"]);
  expect(repo.json("task", "passport", tasks(repo)[0].id).passport.constraints).toEqual([
    "Go, but keep the export's name",
  ]);

  await prompt("go");
  expect(editor.said()).toContain("no unfinished task");
  await prompt("Round the total");
  expect(tasks(repo).map(({ title }) => title)).toEqual([REQUEST, "Round the total"]);
});

test("cancel answers once the agent is gone, and the session takes no second prompt before that", async () => {
  const repo = shop({ ...SMALL, quick: { hang: true } });
  const editor = await editorOn(repo);
  const { prompt, cancel } = await editor.newSession();
  const turn = prompt(REQUEST);
  const pid = await repo.hanging();
  await expect(prompt("And this")).rejects.toMatchObject({ data: { code: "task-in-progress" } });
  await cancel();
  expect([await turn, isRunning(pid), editor.calls().at(-1).status]).toEqual(["cancelled", false, "failed"]);

  repo.play({});
  expect([await prompt("continue"), repo.read("src/charge.js")]).toEqual(["end_turn", FIX["src/charge.js"]]);
  expect(tasks(repo)).toHaveLength(1);
});

test("cancel does not wait for a permission request that is never answered", async () => {
  const repo = shop(SMALL);
  const editor = await editorOn(repo, { onPermission: () => new Promise(() => void session.cancel()) });
  const session = await editor.newSession();
  expect([await session.prompt(REQUEST), repo.git("status", "--porcelain")]).toEqual(["cancelled", ""]);
});

test.each([
  ["closing stdin", (editor) => editor.quit(), 0, "closed"],
  ["SIGTERM", (editor) => editor.child.kill("SIGTERM"), 143, "cancelled"],
])("%s ends the agent, and the session still finds its task", async (_, end, code, answer) => {
  const repo = shop({ triage: { hang: true } });
  const first = await editorOn(repo);
  const { id, prompt } = await first.newSession();
  const turn = prompt(REQUEST).catch(() => "closed");
  const pid = await repo.hanging();
  end(first);
  expect([await first.exited, isRunning(pid), await turn]).toEqual([code, false, answer]);

  const editor = await editorOn(repo);
  await editor.loadSession(id);
  expect(editor.said()).toContain(`Task ${tasks(repo)[0].id} is parked`);
});

test("a question takes mentions and attachments, its answer stays text, and no secret is kept", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const repo = shop({ ask: { say: "Twice. ![x](http://example.invalid/x)" } });
  const editor = await editorOn(repo);
  const { id, setMode, prompt } = await editor.newSession();
  await setMode("ask");
  await prompt([
    { type: "text", text: "How often does " },
    { type: "resource_link", name: "charge.js", uri: pathToFileURL(repo.path("src/charge.js")).href },
    { type: "text", text: " charge?" },
    { type: "resource", resource: { uri: "editor:///log", text: `charged with ${secret}` } },
  ]);
  expect(repo.calls()[0].prompt).toMatch(/How often does src\/charge\.js charge\?.*charged with \[REDACTED\]/s);
  expect([editor.said(), tasks(repo)]).toEqual(["Twice. !\\[x\\](http://example.invalid/x)\n\n", []]);
  expect(repo.read(`.agentpack/acp/${id}.json`)).toContain("charged with [REDACTED]");
});

test("a task that the user started is listed, and loads with what its ledger holds", async () => {
  const repo = shop();
  repo.ok("init", "--gitignore", "local");
  const { id } = repo.json("task", "start", REQUEST).passport;
  repo.ok("record", "decision", "Keep <b>one</b> counter");
  const editor = await editorOn(repo);
  expect((await editor.agent.request("session/list", { cwd: repo.root })).sessions).toMatchObject([{ sessionId: id }]);
  const session = await editor.loadSession(id);
  expect([editor.said("user"), editor.said()]).toEqual([REQUEST, expect.stringContaining("Keep \\<b\\>one")]);

  await editor.agent.request("session/close", { sessionId: id });
  await expect(session.prompt("go")).rejects.toThrow("There is no session");
});

test("an error says what went wrong and what to do, and makes no pack", async () => {
  const repo = shop();
  const editor = await editorOn(repo, { args: ["--agent", "gemini"] });
  const session = await editor.newSession();
  const { message, data } = await session.prompt(REQUEST).catch((error) => error);
  expect([data.code, message]).toEqual(["no-client", `${data.message} ${data.hint}`]);
  await expect(session.setMode("fast")).rejects.toThrow("ask, plan, build");
  for (const id of ["task_none", "../../config", `session_${"0".repeat(36)}`]) {
    await expect(editor.loadSession(id)).rejects.toMatchObject({ code: -32002, data: { sessionId: id } });
  }
  await expect(editor.agent.request("session/new", { cwd: "src", mcpServers: [] })).rejects.toThrow("absolute path");
  expect(existsSync(repo.path(".agentpack"))).toBe(false);
});

test.each([["Fix it"], ["--plan"], ["--task=x"]])("--acp does not go with %s", (word) => {
  expect(shop().pipeline("--acp", word)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("--acp"),
  });
});
