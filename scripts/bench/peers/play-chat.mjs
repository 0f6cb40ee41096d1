// Stands in for Claude Code: plays the scripted chat through each tool's hooks, an event at a time and in turns.
// It takes the tools as JSON, and prints what it timed and what each one said.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { TURNS } from "./chat-script.mjs";

assert.deepEqual(Object.keys(networkInterfaces()), [], "there should be no network");

const tools = JSON.parse(process.argv[2]).map((tool) => ({ ...tool, times: {}, told: {} }));
const baselines = [];
let chat = randomUUID();

function timed(program, args, options) {
  const began = performance.now();
  return { ...spawnSync(program, args, { encoding: "utf8", ...options }), ms: performance.now() - began };
}

const transcriptOf = ({ env }) => join(env.HOME, ".claude", "projects", "shop", `${chat}.jsonl`);

function transcribe(tool, type, content, more) {
  const line = { type, uuid: randomUUID(), sessionId: chat, cwd: tool.root, timestamp: new Date().toISOString() };
  mkdirSync(dirname(transcriptOf(tool)), { recursive: true });
  appendFileSync(transcriptOf(tool), `${JSON.stringify({ ...line, message: { role: type, content }, ...more })}\n`);
}

/** Runs the hooks whose matcher fits, notes how long the agent waited, and gives what they add to its context. */
function fire(tool, row, event, fields) {
  const { root, env, hooks, times } = tool;
  const common = { session_id: chat, transcript_path: transcriptOf(tool), cwd: root, hook_event_name: event };
  const subject = fields.tool_name ?? fields.source ?? "";
  const due = (hooks[event] ?? []).filter(({ matcher }) => !matcher || new RegExp(matcher).test(subject));
  let [waited, context] = [0, ""];
  for (const hook of new Map(due.flatMap((entry) => entry.hooks).map((one) => [one.command, one])).values()) {
    const options = {
      cwd: root,
      env: { ...env, CLAUDE_PROJECT_DIR: root },
      input: JSON.stringify({ ...common, ...fields }),
    };
    const { status, stdout, stderr, ms } = timed("sh", ["-c", hook.command], options);
    assert.equal(status, 0, `${tool.name}'s ${event} hook failed: ${stderr}`);
    if (!hook.async) waited += ms;
    context += stdout.startsWith("{")
      ? (JSON.parse(stdout).hookSpecificOutput?.additionalContext ?? "")
      : stdout.trim();
  }
  times[row] = [...(times[row] ?? []), waited];
  return context;
}

/** A step as a tool call: its row, its name, its input, and a function that carries it out and gives its response. */
function callOf({ root, env }, { read, edit, text, shell, todo, mark }) {
  const file_path = join(root, read ?? edit ?? "");
  if (todo)
    return ["to-do", "TaskCreate", { subject: todo.subject, description: todo.subject }, () => ({ task: todo })];
  if (mark) return ["to-do", "TaskUpdate", mark, () => ({ success: true, taskId: mark.taskId })];
  if (read)
    return [
      "read",
      "Read",
      { file_path },
      () => ({ type: "text", file: { filePath: file_path, content: readFileSync(file_path, "utf8") } }),
    ];
  if (edit) {
    assert.ok(!existsSync(file_path), "the script only adds files");
    const write = () => {
      appendFileSync(file_path, text);
      return { type: "create", filePath: file_path, content: text };
    };
    return ["edit", "Write", { file_path, content: text }, write];
  }
  const run = () => {
    const { status, stdout, stderr } = timed("sh", ["-c", shell], { cwd: root, env });
    return status === 0 ? { stdout, stderr, interrupted: false } : `Exit code ${status}\n${stdout}${stderr}`;
  };
  return [shell === "npm test" ? "test run" : "other command", "Bash", { command: shell }, run];
}

function takeStep(tool, step, id) {
  const [row, name, input, carryOut] = callOf(tool, step);
  const call = { tool_name: name, tool_input: input, tool_use_id: id };
  transcribe(tool, "assistant", [{ type: "tool_use", id, name, input }]);
  fire(tool, `before: ${row}`, "PreToolUse", call);
  const response = carryOut();
  const failed = typeof response === "string";
  const content = failed ? response : (response.stdout ?? "done");
  transcribe(tool, "user", [{ type: "tool_result", tool_use_id: id, content, is_error: failed }], {
    toolUseResult: response,
  });
  // Claude Code reports a failed call by another event. A tool that has no hook for it hears of it by the usual one.
  if (failed && tool.hooks.PostToolUseFailure)
    fire(tool, `after: ${row}`, "PostToolUseFailure", { ...call, error: response });
  else fire(tool, `after: ${row}`, "PostToolUse", { ...call, tool_response: response });
}

function each(act) {
  baselines.push(timed(process.execPath, ["-e", "0"]).ms);
  for (const tool of baselines.length % 2 ? tools : tools.toReversed()) act(tool);
}

function prompt(tool, text) {
  const context = fire(tool, "prompt", "UserPromptSubmit", { prompt: text });
  transcribe(tool, "user", text);
  return context;
}

function begin(source, occasion, first) {
  each((tool) => {
    const context = fire(tool, "start of a chat", "SessionStart", { source });
    tool.told[occasion] = [context, first && prompt(tool, first)].filter(Boolean).join("\n");
  });
}

const end = () => each((tool) => fire(tool, "end of a chat", "SessionEnd", { reason: "other" }));

begin("startup", "before any work");
for (const [turn, { prompt: text, steps, said }] of TURNS.entries()) {
  each((tool) => prompt(tool, text));
  for (const [at, step] of steps.entries()) each((tool) => takeStep(tool, step, `toolu_${turn}_${at}`));
  if (!said) continue;
  each((tool) => {
    transcribe(tool, "assistant", [{ type: "text", text: said }]);
    fire(tool, "end of a turn", "Stop", { last_assistant_message: said, stop_hook_active: false });
  });
}
each((tool) => {
  fire(tool, "before compaction", "PreCompact", { trigger: "auto" });
  // The client's own summary holds no fact, so that only a tool's own record counts.
  fire(tool, "after compaction", "PostCompact", { trigger: "auto", compact_summary: "Work on a shop." });
});
begin("compact", "after compaction");
end();
begin("resume", "same chat, reopened");
end();
chat = randomUUID();
begin("startup", 'new chat: "continue"', "continue");

console.log(JSON.stringify({ baselines, tools }));
