import { expect, test } from "vitest";
import { evidence, hookOf, scoped } from "./hook-kit.ts";

// A summary that passes, from a command that did not: only the client can tell.
const PASSED = "==== 12 passed in 0.31s ====";

/** Tells a client's hook of each ending, and returns what was recorded. */
function recorded(client, base, endings) {
  const repo = scoped();
  const fire = hookOf(repo, client, { session_id: "s1", cwd: repo.root });
  for (const [at, [event, fields]] of endings.entries()) {
    fire(event, { ...base, tool_use_id: `t${at}`, tool_input: { command: `pytest -n ${at}` }, ...fields });
  }
  return evidence(repo).toSorted((a, b) => a.command.localeCompare(b.command));
}

test("Cursor's failure without a code is a failure, and its background shell has no result", () => {
  const failure = (error_message, is_interrupt = false) => ["postToolUseFailure", { error_message, is_interrupt }];
  const runs = recorded("cursor", { tool_name: "Shell" }, [
    failure(PASSED),
    failure("Command failed with exit code 2"),
    failure("Command was aborted", true),
    ["postToolUse", { tool_output: '{"shell_id":3,"pid":4242}' }],
    ["postToolUseFailure", { error_message: "Not allowed", failure_type: "permission_denied" }],
  ]);
  expect(runs.map(({ outcome }) => outcome)).toEqual(["failed", "failed", "unknown", "unknown"]);
  expect(runs[0].exitCode ?? null).toBeNull();
  expect(JSON.stringify(runs[3])).not.toContain("shell_id");
}, 60_000);

test("Copilot CLI's last line decides, and is no part of the output", () => {
  const said = (text) => ["PostToolUse", { tool_result: { result_type: "success", text_result_for_llm: text } }];
  const runs = recorded("copilot", { tool_name: "Bash" }, [
    said(`${PASSED}\n<shellId: 2 completed with exit code 1>`),
    said("<shellId: my tests completed with exit code -1>"),
    said("<shellId: 2 completed with exit code 0>"),
    said("<exited with exit code 0>"),
    said(`${PASSED}\n<command with shellId: 2 is still running after 30 seconds. Use read_bash to continue waiting.>`),
    said(`${PASSED}\n[a closing line of a later version]`),
  ]);
  expect(runs.map(({ outcome }) => outcome)).toEqual(["failed", "failed", "passed", "passed", "unknown", "unknown"]);
  expect(JSON.stringify(runs)).not.toContain("shellId");
}, 60_000);

test("Claude Code's PowerShell is heard like its Bash", () => {
  const runs = recorded("claude", { tool_name: "PowerShell" }, [
    ["PostToolUse", { tool_response: { stdout: PASSED } }],
    ["PostToolUseFailure", { error: PASSED }],
  ]);
  expect(runs.map(({ outcome }) => outcome)).toEqual(["passed", "failed"]);
}, 60_000);
