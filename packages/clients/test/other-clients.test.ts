import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { gemini, hooked, read, readOn, saved, timestamp } from "./kit.ts";

const { header, message, call } = gemini;
const TEST = { command: "npm test" };
const ASKED = message("u1", "user", [{ text: "Fix it" }, { text: "<hook_context>old work</hook_context>" }]);
const SAID = message("m1", "gemini", "Testing.");
const BEGUN = { ...SAID, toolCalls: [call("c1", "run_shell_command", TEST, "scheduled")] };
const ENDED = { ...SAID, toolCalls: [call("c1", "run_shell_command", TEST, "success", "Output: boom\nExit Code: 3")] };
const CLOSING = message("m2", "gemini", "It still fails.");
const WHOLE_TURN = [
  { type: "request", text: "Fix it" },
  { type: "said", text: "Testing." },
  { type: "after-command", call: "c1", output: "boom", exitCode: 3 },
  { type: "said", text: "It still fails." },
  { type: "stop", how: "finished", message: undefined },
];

test("Gemini CLI writes a message again as its calls move on, and each part is given once", async () => {
  const context = message("u0", "user", [{ text: "<session_context>\nfiles\n</session_context>" }]);
  const found = await read("gemini", [header, context, ASKED, { $set: {} }, SAID, BEGUN, ENDED, ENDED, CLOSING]);
  expect(found).toMatchObject({ happenings: WHOLE_TURN, skipped: { lines: 0 } });
  expect((await read("gemini", [header, ASKED, SAID, BEGUN])).happenings.at(-1)).toMatchObject({
    type: "before-command",
  });
});

test("Gemini CLI's older transcript, one JSON document, is read on as it grows", async () => {
  const file = saved([]);
  const save = (...messages) =>
    writeFileSync(file, JSON.stringify({ ...header, lastUpdated: messages.length, messages }, null, 2));
  save(ASKED, ENDED);
  const first = await readOn("gemini", file);
  save(ASKED, ENDED, CLOSING);
  const second = await readOn("gemini", file, { cursor: first.cursor });
  expect([...first.happenings, ...second.happenings]).toMatchObject(WHOLE_TURN);
});

test("Gemini CLI's paths count from the project that its folder names", async () => {
  const edit = call("c1", "replace", { file_path: "/far/app/a.js", new_string: "gross" }, "success", "Done");
  const file = saved([header, { ...SAID, toolCalls: [edit] }], "chats/a.jsonl", { ".project_root": "/far/app" });
  expect((await readOn("gemini", file)).happenings[1]).toMatchObject({ paths: ["a.js"], added: "gross" });
});

test("Gemini CLI's hooks take a call's id and the closing message from the transcript", async () => {
  const before = { hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input: TEST };
  const fire = (payload, lines) => hooked("gemini", { ...payload, transcript_path: saved([header, ...lines]) });
  expect(await fire(before, [BEGUN])).toMatchObject([{ call: "c1" }]);
  // A subagent's call, which is in another file, must not take the id of an earlier run.
  expect(await fire(before, [BEGUN, ENDED])).toMatchObject([{ call: undefined }]);

  const after = { hook_event_name: "AfterAgent", prompt_response: `${"Testing.\n".repeat(900)}It still fails.` };
  expect(await fire(after, [ENDED, CLOSING])).toMatchObject([{ message: "It still fails." }]);
  expect((await fire(after, []))[0].message).toMatch(/^Testing\.[\s\S]{1,3000}It still fails\.$/);
});

test("Gemini CLI's answers, plans and trackers are taken", async () => {
  const fire = (tool_name, tool_input, llmContent) =>
    hooked("gemini", { hook_event_name: "AfterTool", tool_name, tool_input, tool_response: { llmContent } });
  const plan = saved(["Round last"], "plans/tax.md");
  expect([
    ...(await fire("ask_user", { questions: [{ question: "Which?" }] }, '{"answers":{"0":"Redis"}}')),
    ...(await fire("exit_plan_mode", {}, `Approved.\n\nThe approved implementation plan is stored at: ${plan}\nGo.`)),
    ...(await fire("exit_plan_mode", {}, "Plan rejected. User feedback: No tables\n\nThe plan is stored at: x")),
    ...(await fire("tracker_create_task", { title: "Mend" }, "Created task a1b2: Mend")),
    ...(await fire("tracker_update_task", { id: "a1b2", status: "closed" }, "Updated")),
  ]).toMatchObject([
    { answers: [{ question: "Which?", answer: "Redis" }] },
    { type: "plan", text: "Round last" },
    { text: "No tables", while: "refusing" },
    { item: "a1b2", text: "Mend", status: "open" },
    { item: "a1b2", status: "done" },
  ]);
});

const copilot = (type, data, more) => ({ type, data, timestamp, ...more });
const COPILOT_TURN = [
  copilot("session.start", { sessionId: "p1", context: { cwd: "/far/app" } }),
  copilot("user.message", { content: "Fix it" }),
  copilot("assistant.message", { content: "One question.", toolRequests: [{}] }),
  copilot("tool.execution_start", { toolCallId: "q", toolName: "ask_user", arguments: { question: "Which?" } }),
  copilot("tool.execution_complete", { toolCallId: "q", result: { content: "User selected: Redis" } }),
  copilot("assistant.message", { content: "All tests pass." }),
  copilot("assistant.message", { content: "A subagent's words" }, { agentId: "a1" }),
];

test("Copilot's transcript gives messages, answers and endings", async () => {
  const limited = [copilot("user.message", { content: "More" }), copilot("session.error", { errorType: "rate_limit" })];
  expect((await read("copilot", [...COPILOT_TURN, ...limited])).happenings).toMatchObject([
    { type: "request", text: "Fix it" },
    { type: "said" },
    { answers: [{ question: "Which?", answer: "Redis" }] },
    { type: "said" },
    { how: "finished", message: undefined },
    { type: "request", text: "More" },
    { how: "rate-limit" },
  ]);
});

test("Copilot's stop has this turn's last message, and never an earlier turn's", async () => {
  const stop = (lines) => hooked("copilot", { hook_event_name: "Stop", transcript_path: saved(lines) });
  expect(await stop(COPILOT_TURN)).toMatchObject([{ message: "All tests pass." }]);
  expect(await stop([...COPILOT_TURN, copilot("user.message", { content: "More" })])).toMatchObject([
    { message: undefined },
  ]);
});

test("Windsurf's closing message is its last remark, and Cursor says why it stopped", async () => {
  const response = "### Planner Response\n\nLooking.\n\n*Read a file*\n\n### Planner Response\n\nMended.";
  const windsurf = { agent_action_name: "post_cascade_response", tool_info: { response } };
  expect(await hooked("windsurf", windsurf)).toMatchObject([{ message: "Mended." }]);
  expect(await hooked("cursor", { hook_event_name: "stop", status: "aborted" })).toMatchObject([
    { how: "interrupted" },
  ]);
});

test.each([
  ["claude", "PreToolUse", "mcp__agentpack-shop__record_dead_end", "agentpack record dead-end"],
  ["codex", "PreToolUse", "mcp__agentpack_shop__task", "agentpack task start"],
  ["gemini", "BeforeTool", "mcp_agentpack-shop_source_status", "agentpack source status"],
  ["copilot", "PreToolUse", "agentpack-shop-checkpoint", "agentpack checkpoint"],
  ["cursor", "preToolUse", "MCP:load_context", "agentpack resume"],
])(
  "a call of our MCP tool by %s is the command that it stands for",
  async (client, hook_event_name, tool_name, command) => {
    const found = await hooked(client, { hook_event_name, tool_name, tool_input: { action: "start" } });
    expect(found).toMatchObject([{ type: "before-command", command }]);
  },
);
