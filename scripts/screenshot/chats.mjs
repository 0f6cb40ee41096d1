import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { charge, emptyShop, TEST } from "./shop.mjs";

/** The shop after two chats in two clients, as their hooks tell it. Nobody has started a task. */
export function shopWithChats(scratch) {
  const { root, env, agentpack, hook, write } = emptyShop(scratch);
  const chat = (client, session_id) => (hook_event_name, rest) =>
    hook(client, { session_id, cwd: root, hook_event_name, ...rest });
  let calls = 0;
  function test(fire, failure) {
    const call = { tool_name: "Bash", tool_input: { command: "npm test" }, tool_use_id: `call-${calls++}` };
    fire("PreToolUse", call);
    const { status, stdout } = spawnSync("npm", ["test"], { cwd: root, env, encoding: "utf8" });
    if (status === 0) fire("PostToolUse", { ...call, tool_response: stdout });
    else fire(failure, { ...call, error: `Exit code ${status}\n${stdout}` });
  }

  const claude = chat("claude", "7c1e40b2-demo");
  function edit(path, content) {
    write(path, content);
    claude("PostToolUse", { tool_name: "Write", tool_input: { file_path: join(root, path), content } });
  }
  claude("SessionStart", { source: "startup" });
  claude("UserPromptSubmit", {
    prompt: "A retried order is charged twice. Reproduce it, and don't touch src/gateway.js.",
  });
  edit("test/charge.test.js", TEST);
  test(claude, "PostToolUseFailure");
  claude("Stop", { last_assistant_message: "Reproduced. `charge` sends no key, so each retry is a new charge." });
  claude("UserPromptSubmit", { prompt: "Send a key with each charge" });
  edit("src/charge.js", charge("return gateway.post({ amount: order.total, key: Date.now() });"));
  claude("StopFailure", { error: "rate_limit" });

  const codex = chat("codex", "019b52f6-demo");
  codex("SessionStart", { source: "startup" });
  codex("UserPromptSubmit", { prompt: "continue" });
  const line = "return gateway.post({ amount: order.total, key: order.id });";
  write("src/charge.js", charge(line));
  const command = `*** Begin Patch\n*** Update File: src/charge.js\n@@\n+  ${line}\n*** End Patch`;
  codex("PostToolUse", { tool_name: "apply_patch", tool_input: { command }, tool_response: "Success." });
  test(codex);
  codex("Stop", { last_assistant_message: "The time differs on a retry, so the key is now the order's id." });
  return { root, env, id: agentpack(["task", "list"]).tasks[0].id };
}
