import { symlinkSync, utimesSync } from "node:fs";
import { AgentpackError, createPack, memoryStore, memoryWorkspace } from "@agentpack/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { edits, mutate } from "../../../../test/mutations.ts";
import { Commands } from "./commands.ts";
import { latestTranscript, readTranscript } from "./index.ts";
import { jsonLines, MAX_LINE } from "./lines.ts";

const timestamp = "2026-01-02T03:04:05.000Z";
const jsonl = (lines) => lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n");
const base = { sessionId: "s1", cwd: "/far/app", timestamp };
const user = (content, more = {}) => ({ ...base, type: "user", message: { content }, ...more });
const agent = (content, more = {}) => user(content, { type: "assistant", ...more });
let calls = 0;
function tool(name, input, result = {}, more = {}) {
  const id = `t${calls++}`;
  return [
    agent([{ type: "tool_use", id, name, input }], more),
    user([{ type: "tool_result", tool_use_id: id, content: "ok", ...result }], more),
  ];
}
const codex = (type, payload) => ({ timestamp, type, payload });
const meta = (cwd, more = {}) => codex("session_meta", { id: "c1", cwd, ...more });
const item = (type, rest) => codex("event_msg", { type: "item_completed", item: { type, ...rest } });
const asks = (text) => item("UserMessage", { content: [{ type: "text", text }] });
const called = (call_id, name, args, output) => [
  codex("response_item", { type: "function_call", call_id, name, arguments: JSON.stringify(args) }),
  codex("response_item", { type: "function_call_output", call_id, output }),
];
const endings = ({ commands }) =>
  commands.map((ran) => [
    ran.command,
    ran.dir,
    ran.interrupted ? "stopped" : ran.background ? "running" : ran.exitCode,
  ]);

function read(client, lines, root = tempDir(), beside = {}) {
  const dir = folder(tempDir());
  dir.write({ "chat.jsonl": jsonl(lines), ...beside });
  return readTranscript(client, dir.path("chat.jsonl"), root);
}

test("only what the person typed into Claude Code is a request, and a limit notice is not the last message", async () => {
  const queued = (prompt, commandMode) => ({
    type: "attachment",
    attachment: { type: "queued_command", prompt, commandMode },
  });
  const { input, chat } = await read("claude", [
    user("<system-reminder>rules</system-reminder>\nFix <b>it</b>", { sessionId: "parent" }),
    user("<command-name>/model</command-name><command-args>opus</command-args>"),
    user("<command-message>fix</command-message>\n<command-name>/fix</command-name><command-args>tax</command-args>"),
    user("skill body", { isMeta: true }),
    user("delegated", { isSidechain: true }),
    user([{ type: "text", text: "[Request interrupted by user]" }]),
    queued("and the docs", "prompt"),
    queued("job done", "task-notification"),
    user("So far: half done", { isCompactSummary: true }),
    agent([{ type: "text", text: "Limit reached" }], { isApiErrorMessage: true }),
  ]);
  expect(input.requests.map(({ text }) => text)).toEqual(["Fix <b>it</b>", "/fix tax", "and the docs"]);
  expect([chat, input.message]).toEqual(["s1", "So far: half done"]);
});

test("a Claude Code command has an exit code only where the transcript shows one", async () => {
  const { input } = await read("claude", [
    ...tool("Bash", { command: "a" }, { content: "Exit code 9", is_error: false }),
    ...tool("Bash", { command: "b" }, { is_error: true, content: "Exit code 3\nno" }, { cwd: "/far/app/web" }),
    ...tool("Bash", { command: "c", run_in_background: true }),
    ...tool("Bash", { command: "d" }, {}, { toolUseResult: { interrupted: true } }),
    ...tool("Bash", { command: "e" }, {}, { toolUseResult: { returnCodeInterpretation: "No matches found" } }),
    ...tool("Bash", { command: "refused" }, { is_error: true, content: "The user doesn't want to proceed" }),
    ...tool("Bash", { command: "outside" }, {}, { cwd: "/far/app2" }),
    tool("Bash", { command: "unanswered" })[0],
  ]);
  expect(endings(input)).toEqual([
    ["a", ".", 0],
    ["b", "web", 3],
    ["c", ".", "running"],
    ["d", ".", "stopped"],
    ["e", ".", undefined],
  ]);
});

test("edits that succeeded are kept, a subagent's too, with the last to-do list", async () => {
  const lines = [
    ...tool("Edit", { file_path: "/far/app/a.js" }),
    ...tool("Edit", { file_path: "/far/app/failed.js" }, { is_error: true }),
    ...tool("Read", { file_path: "/far/app/read.js" }),
    ...tool("Write", { file_path: "/far/app/../secret" }),
    ...tool("TodoWrite", { todos: [{ content: "old", status: "pending" }] }),
    ...tool("TaskCreate", { subject: "new" }, { content: "Task #1 created" }),
    ...tool("TaskUpdate", { taskId: "1", status: "completed" }),
  ];
  const side = jsonl(tool("Write", { file_path: "/far/app/b.js" }, {}, { isSidechain: true }));
  const { input, skipped } = await read("claude", lines, tempDir(), { "chat/subagents/agent-1.jsonl": side });
  expect(input).toMatchObject({ edited: ["a.js", "b.js"], todos: [{ text: "new", done: true }] });
  expect(skipped.files).toBe(1);
});

test("Codex's items and its older calls give one entry each, with Windows paths", async () => {
  const [call, output] = called(
    "1",
    "exec_command",
    { cmd: "npm test" },
    "Process running with session ID 4\nOutput:\n",
  );
  const { input, chat } = await read("codex", [
    meta("C:\\My App"),
    meta("C:\\My App", { id: "parent" }),
    codex("response_item", { type: "message", role: "user", content: [{ text: "injected" }] }),
    asks("Fix it"),
    codex("event_msg", { type: "user_message", message: "Fix it" }),
    call,
    output,
    item("CommandExecution", {
      id: "1",
      command: ["pwsh.exe", "-Command", "npm test"],
      cwd: "file:///C:/My%20App/web",
      exit_code: 1,
    }),
    item("CommandExecution", { id: "2", command: "no", status: "declined", exit_code: -1 }),
    ...called("3", "shell", { command: ["bash", "-lc", "tsc"] }, '{"output":"","metadata":{"exit_code":2}}'),
    ...called("4", "exec_command", { cmd: "dev" }, "Process running with session ID 5\nOutput:\nExit code: 0"),
    ...called("5", "update_plan", { plan: [{ step: "one", status: "pending" }] }, ""),
    ...called("6", "apply_patch", {}, "Success. Updated the following files:\nM old.js\n"),
    item("FileChange", { changes: { "c:\\my app\\src\\a.js": { move_path: "src\\b.js" }, "D:\\x": {} } }),
    item("FileChange", { changes: { "failed.js": {} }, status: "failed" }),
    item("AgentMessage", { content: [{ type: "Text", text: "Half done" }] }),
  ]);
  expect(chat).toBe("c1");
  expect(input).toMatchObject({
    requests: [{ text: "Fix it", at: timestamp }],
    edited: ["old.js", "src/a.js", "src/b.js"],
    todos: [{ text: "one", done: false }],
    message: "Half done",
  });
  expect(endings(input)).toEqual([
    ["npm test", "web", 1],
    ["tsc", ".", 2],
    ["dev", ".", "running"],
  ]);
});

test("a chat that began in a subfolder, through a link, gives paths from the worktree's top", async () => {
  const repo = tempRepo({ "web/a.js": "" });
  const link = repo.path("..", "link");
  symlinkSync(repo.root, link, "junction");
  const lines = [
    meta(`${link}/web`),
    item("FileChange", { changes: { "a.js": {}, "../top.js": {}, "../../out": {} } }),
  ];
  expect(await read("codex", lines, repo.root)).toMatchObject({
    elsewhere: false,
    input: { edited: ["web/a.js", "top.js"] },
  });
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

test("a huge line is counted and skipped, and long output keeps both ends", async () => {
  const content = `first\n${"middle\n".repeat(50_000)}last`;
  const lines = [user("x".repeat(MAX_LINE)), ...tool("Bash", { command: "a" }, { content })];
  const { input, skipped } = await read("claude", lines);
  expect([skipped.lines, input.requests]).toEqual([1, []]);
  expect(input.commands[0].output).toMatch(/^first\n[\s\S]{30000,32000}\nlast$/);
});

test("among very many commands, an early check outlives looks and repeats", () => {
  const commands = new Commands();
  for (let n = 0; n < 20_000; n++) {
    const command = n === 0 ? "npm test" : n % 2 ? `cat ${n}` : "make";
    commands.add({ call: `${n}`, command, dir: ".", at: timestamp, output: "" });
  }
  const kept = commands.oldestFirst();
  expect(kept.length).toBeLessThanOrEqual(4000);
  expect([kept[0].command, kept.length + commands.dropped]).toEqual(["npm test", 20_000]);
});

test("lines come out the same in any encoding, line ending and size of chunk", async () => {
  const values = fc.array(fc.record({ text: fc.string({ unit: "grapheme" }) }));
  const saved = fc.tuple(
    fc.constantFrom("utf8", "utf16le"),
    fc.constantFrom("\n", "\r\n"),
    fc.integer({ min: 2, max: 50 }),
  );
  await fc.assert(
    fc.asyncProperty(values, saved, async (lines, [encoding, ending, size]) => {
      const bytes = Buffer.from(`\ufeff${lines.map((line) => JSON.stringify(line)).join(ending)}`, encoding);
      const chunks = [];
      for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
      const found = [];
      for await (const line of jsonLines(chunks)) found.push(line);
      expect(found).toEqual(lines);
    }),
  );
});

test.each([
  ["claude", [user("go"), ...tool("Bash", { command: "a" }), ...tool("Edit", { file_path: "a" })]],
  ["codex", [meta("/far/app"), asks("go"), ...called("1", "shell", { cmd: "a" }, "Exit code: 1\nOutput:\n")]],
])("torn and unknown lines anywhere in a %s transcript are counted and change nothing", async (client, lines) => {
  const clean = await read(client, lines);
  const torn = fc.nat().map((n) => jsonl([lines[0]]).slice(0, 1 + (n % 40)));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(), fc.oneof(torn, fc.json()))), async (noise) => {
      const mixed = [...lines];
      for (const [at, line] of noise) mixed.splice(at % (mixed.length + 1), 0, line);
      expect(await read(client, mixed)).toEqual({ ...clean, skipped: { ...clean.skipped, lines: noise.length } });
    }),
    { numRuns: 30 },
  );
});

test.each([
  [
    "claude",
    [
      user("go"),
      ...tool("Bash", { command: "npm test" }, { content: "Exit code 1\nboom", is_error: true }),
      ...tool("Edit", { file_path: "/far/app/a.js" }),
      ...tool("TodoWrite", { todos: [{ content: "Mend", status: "pending" }] }),
      agent([{ type: "text", text: "All tests pass." }]),
    ],
  ],
  [
    "codex",
    [
      meta("/far/app"),
      asks("go"),
      ...called("1", "shell", { cmd: "npm test" }, "Exit code: 1\nOutput:\nboom"),
      item("CommandExecution", { id: "2", command: ["npm", "test"], cwd: "/far/app", exit_code: 1, status: "failed" }),
    ],
  ],
])("a %s transcript with damaged fields is refused or imported, and its failure is no pass", async (client, lines) => {
  const root = tempDir();
  let failures = 0;
  const property = fc.asyncProperty(edits, fc.context(), async (list, context) => {
    const damaged = JSON.parse(JSON.stringify(lines));
    context.log(mutate(damaged, list).join("; "));
    // These edits turn the failure into a true pass.
    fc.pre(!/"exit_code":0|"is_error":false/.test(JSON.stringify(damaged)));
    const transcript = await read(client, damaged, root).catch((error) => error);
    if (transcript instanceof AgentpackError) return;
    if (transcript instanceof Error) throw transcript;
    const pack = createPack({ store: memoryStore(), workspace: memoryWorkspace({}) });
    const { task } = await pack.with({ client, chat: transcript.chat }).importChat(transcript.input);
    const outcomes = (await pack.with({ task: task?.id }).listEvidence()).evidence.map(({ outcome }) => outcome);
    expect(outcomes).not.toContain("passed");
    if (outcomes.includes("failed")) failures++;
  });
  await fc.assert(property, { numRuns: 300, endOnFailure: true });
  expect(failures).toBeGreaterThan(100);
});
