import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A chat in Claude Code that has begun, and the hooks that its tool calls fire. */
async function openChat({ root, hook, edited }, name) {
  const chat = { session_id: name, transcript_path: join(root, "..", `${name}.jsonl`), cwd: root };
  const fire = (event, fields) => hook("claude", { ...chat, hook_event_name: event, ...fields });
  const started = await fire("SessionStart", { source: "startup" });
  const edit = (id, path = edited) => ({
    tool_name: "Edit",
    tool_input: { file_path: join(root, path), old_string: "old", new_string: "new" },
    tool_use_id: `${name}-${id}`,
  });
  return { fire, edit, started };
}

function silent({ ms, stdout, stderr }) {
  assert.equal(stdout + stderr, "", "the hook should print nothing");
  return ms;
}

export async function idleHook(project, measure) {
  const { fire } = await openChat(project, "idle");
  await measure(async (round) =>
    silent(await fire("PreToolUse", { tool_name: "Bash", tool_input: { command: "ls" }, tool_use_id: `ls-${round}` })),
  );
}

export async function gateHook(project, measure) {
  const { fire, edit } = await openChat(project, "gate");
  await fire("PreToolUse", edit("first"));
  await measure(async (round) => silent(await fire("PreToolUse", edit(round))));
  const { stdout } = await fire("PreToolUse", edit("outside", "outside.js"));
  assert.match(stdout, /outside\.js/, "the gate should speak of a file outside the scope");
}

export async function editHook(project, measure) {
  const { root, edited, git, json } = project;
  const { fire, edit } = await openChat(project, "edit");
  await measure(async (round) => {
    await fire("PreToolUse", edit(round));
    appendFileSync(join(root, edited), `// Edit ${round}\n`);
    const { ms } = await fire("PostToolUse", { ...edit(round), tool_response: { filePath: join(root, edited) } });
    const { events } = await json("replay", "--type", "checkpoint", "--limit", "1");
    const held = git("--git-dir=.agentpack/shadow.git", "show", `${events[0].snapshot}:files/${edited}`);
    assert.ok(held === readFileSync(join(root, edited), "utf8"), "the newest checkpoint should hold the edit");
    return ms;
  });
}

export async function startHook(project, measure) {
  await measure(async (round) => {
    const { started, fire } = await openChat(project, `start-${round}`);
    assert.ok(started.stdout.includes(project.title), "the new chat should be told of the task");
    await fire("SessionEnd");
    return started.ms;
  });
}

/** Plays turns of one edit each, and times one of their hooks. */
const inTurn = (timed) => async (project, measure) => {
  const { root, edited, json, prose } = project;
  const { fire, edit } = await openChat(project, timed);
  await measure(async (round) => {
    const request = prose();
    const prompt = await fire("UserPromptSubmit", { prompt: request });
    appendFileSync(join(root, edited), `// Turn ${round}\n`);
    await fire("PostToolUse", edit(round));
    const stop = await fire("Stop", { last_assistant_message: "The module loads now." });
    const { turns } = await json("log", "--chat", timed);
    assert.deepEqual([turns.length, turns.at(-1).files], [round + 1, [edited]]);
    return { prompt, stop }[timed].ms;
  });
};

export const promptHook = inTurn("prompt");
export const stopHook = inTurn("stop");
