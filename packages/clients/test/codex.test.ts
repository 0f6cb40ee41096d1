import { symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { identifyTranscript, latestTranscript } from "../src/index.ts";
import { codex, endings, heard, hooked, jsonl, only, read, saved } from "./kit.ts";

const { line, meta, event, item, asks, message, called } = codex;
const running = (id, output = "") => `Process running with session ID ${id}\nOutput:\n${output}`;
const words = ({ happenings }) => happenings.map(({ type, text, how }) => `${type} ${text ?? how}`);

test("a message is given once, in however many forms it was written", async () => {
  const turn = [
    ...[message("user", "Fix it"), asks("Fix it"), event("user_message", { message: "Fix it" })],
    ...[item("AgentMessage", { content: [{ text: "Done" }] }), message("assistant", "Done")],
    event("task_complete", { last_agent_message: "Done" }),
  ];
  const once = ["request Fix it", "said Done", "stop finished"];
  expect(words(await read("codex", [meta(), ...turn, message("user", "Added by Codex"), ...turn]))).toEqual([
    ...once,
    ...once,
  ]);
});

test("messages that are stored only as response items are read, without the context that Codex adds", async () => {
  const found = await read("codex", [
    meta(),
    message("user", "# AGENTS.md instructions for /far/app", "<plugin_list>none</plugin_list>"),
    ...[message("user", "Round the totals"), message("assistant", "Rounded."), message("user", "Thanks")],
  ]);
  expect(words(found)).toEqual(["request Round the totals", "said Rounded.", "stop finished", "request Thanks"]);
});

test("items and older calls give one entry each, with Windows paths", async () => {
  const command = ["pwsh.exe", "-Command", "npm test"];
  const found = await read("codex", [
    ...[meta("C:\\My App"), meta("C:\\My App", { id: "parent" }), asks("Fix it")],
    ...called("1", "exec_command", { cmd: "npm test" }, running(4)),
    item("CommandExecution", { id: "1", command, cwd: "file:///C:/My%20App/web", exit_code: 1 }),
    item("CommandExecution", { id: "2", command: "no", status: "declined", exit_code: -1 }),
    ...called("3", "shell", { command: ["bash", "-lc", "tsc"] }, '{"output":"","metadata":{"exit_code":2}}'),
    ...called("4", "exec_command", { cmd: "dev" }, running(5, "Exit code: 0")),
    ...called("6", "apply_patch", {}, "Success. Updated the following files:\nM old.js\n"),
    item("FileChange", {
      changes: { "c:\\my app\\src\\a.js": { move_path: "src\\b.js", unified_diff: "@@\n-net\n+gross" }, "D:\\x": {} },
    }),
    item("FileChange", { changes: { "failed.js": {} }, status: "failed" }),
    event("task_complete"),
  ]);
  expect(found.parent).toBe("parent");
  expect(only("after-edit", found)).toMatchObject([
    { paths: ["old.js"] },
    { paths: ["src/a.js", "src/b.js"], added: "gross", removed: "net" },
  ]);
  expect(endings(found)).toEqual([
    ["npm test", "web", 1],
    ["tsc", ".", 2],
    ["dev", ".", "running"],
  ]);
});

test("a command that outlasts its call ends when the agent fetches the rest", async () => {
  const { happenings } = await read("codex", [
    meta(),
    ...called("1", "exec_command", { cmd: "npm test" }, running(7, "first\n")),
    ...called("2", "write_stdin", { session_id: 7 }, running(7, "second\n")),
    ...called("3", "write_stdin", { session_id: 7 }, "Process exited with code 1\nOutput:\nthird"),
    ...called("4", "exec_command", { cmd: "make" }, running(8)),
  ]);
  expect(happenings).toMatchObject([
    { type: "after-command", call: "1", output: "first\nsecond\nthird", exitCode: 1 },
    { type: "before-command", call: "4", command: "make" },
  ]);
});

test("steering, limits, interruptions, plans, answers and summaries are read", async () => {
  const asked = { questions: [{ id: "store", question: "Which store?" }] };
  const limit = { codex_error_info: { response_too_many_failed_attempts: { http_status_code: 429 } } };
  const found = await read("codex", [
    ...[meta(), event("task_started"), asks("Plan it"), asks("No new tables")],
    ...called("1", "request_user_input", asked, '{"answers":{"store":{"answers":["Redis"]}}}'),
    ...[item("Plan", { text: "Round last" }), event("task_complete")],
    ...[event("task_started"), asks("Implement the plan."), event("turn_aborted")],
    line("compacted", { message: "Another language model started this:\nHalf done" }),
    ...[event("task_started"), asks("Go on"), event("task_complete", { error: limit })],
  ]);
  expect(found.happenings).toMatchObject([
    { text: "Plan it" },
    { text: "No new tables", while: "working" },
    { answers: [{ question: "Which store?", answer: "Redis" }] },
    { type: "said" },
    { how: "finished" },
    { text: "Implement the plan." },
    { type: "plan", text: "Round last" },
    { how: "interrupted" },
    { type: "summary", text: "Half done" },
    { text: "Go on" },
    { how: "rate-limit" },
  ]);
});

test("a subagent's prompt, plan and transcript are not the chat's", async () => {
  const inside = { agent_id: "a1", transcript_path: "/subagent.jsonl" };
  const plan = { hook_event_name: "PostToolUse", tool_name: "update_plan", tool_input: { plan: [] } };
  const command = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
  expect(await hooked("codex", { ...inside, hook_event_name: "UserPromptSubmit", prompt: "Only read." })).toEqual([]);
  expect(await hooked("codex", { ...inside, ...plan })).toEqual([]);
  expect(await heard("codex", { ...inside, ...command })).toMatchObject({ agent: "a1", transcript: undefined });
});

test("a chat that began in a subfolder, through a link, gives paths from the worktree's top", async () => {
  const repo = tempRepo({ "web/a.js": "" });
  const link = repo.path("..", "link");
  symlinkSync(repo.root, link, "junction");
  const lines = [
    meta(`${link}/web`),
    item("FileChange", { changes: { "a.js": {}, "../top.js": {}, "../../out": {} } }),
  ];
  expect((await read("codex", lines, { root: repo.root })).happenings).toMatchObject([
    { paths: ["web/a.js", "top.js"] },
  ]);
  expect(await identifyTranscript("codex", saved(lines), repo.root)).toMatchObject({ chat: "c1", elsewhere: false });
});

test("the latest transcript is not another project's, a nested checkout's, a subagent's or an empty one", async () => {
  const repo = tempRepo();
  repo.write({ "nested/.git": "gitdir: elsewhere" });
  const home = folder(tempDir());
  const chats = [
    [meta(repo.root), asks("older")],
    [meta(repo.path("web")), asks("this one")],
    [meta(`${repo.root}-2`), asks("x")],
    [meta(repo.path("nested")), asks("x")],
    [meta(repo.root, { source: { subagent: "review" } }), asks("x")],
    [meta(repo.root)],
  ];
  const name = (index) => `sessions/2026/01/02/rollout-${9 - index}.jsonl`;
  for (const [index, lines] of chats.entries()) {
    home.write({ [name(index)]: jsonl(lines) });
    utimesSync(home.path(name(index)), 1000 + index, 1000 + index);
  }
  const env = { HOME: tempDir(), CODEX_HOME: home.root };
  expect(await latestTranscript("codex", repo.root, env)).toBe(home.path(name(1)));
});
