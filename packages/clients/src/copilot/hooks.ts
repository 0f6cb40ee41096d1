import { join } from "node:path";
import type { Advice, Happening } from "@agentpack/core";
import { type Dialect, type HookReply, type Kind, printed } from "../hooks/dialect.ts";
import { type Fields, fields, joined, list, numberIn, text } from "../hooks/fields.ts";
import { commanded, type Ending, edited, patchPaths, planned, read, started } from "../hooks/happenings.ts";
import { runsHook } from "../hooks/own-hooks.ts";
import { usualEvent } from "../hooks/usual-events.ts";

// VS Code's names, then those of the Copilot CLI.
const SHELLS = /^(run_in_terminal|bash|powershell)$/i;
const READS = /^(read_file|view|read)$/i;
const EDITS =
  /^(create_file|(multi_)?replace_string_in_file|insert_edit_into_file|edit_notebook_file|editFiles|apply_patch|create|edit|write)$/i;

const CARRIES: Record<string, Kind[]> = {
  SessionStart: ["context"],
  // The CLI takes no context before a tool.
  PreToolUse: ["deny"],
  PostToolUse: ["context"],
  Stop: ["sendBack"],
};

/** Fields come in snake case or in camel case. */
const inSnakeCase = (payload: Fields): Fields =>
  Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value]),
  );

function ending(payload: Fields, input: Fields): Ending {
  const output = joined(payload.tool_response, inSnakeCase(fields(payload.tool_result)).text_result_for_llm);
  return {
    output,
    exitCode: numberIn(output.trimEnd().slice(-100), /(?:<exited with exit code|Command exited with code) (\d+)>?$/),
    background: input.isBackground === true || input.mode === "async",
  };
}

function pathsIn(input: Fields): unknown[] {
  const named = [input, ...list(input.replacements), ...list(input.files)].map((entry) => {
    const { filePath, file_path, path } = fields(entry);
    return text(entry, filePath, file_path, path);
  });
  return [...named, ...patchPaths(input.input)];
}

function tool(payload: Fields, before: boolean): Happening | undefined {
  const [name = "", given] = [text(payload.tool_name), payload.tool_input ?? payload.tool_args];
  const input = fields(given);
  if (SHELLS.test(name))
    return commanded(input.command, payload.tool_use_id, before ? undefined : ending(payload, input));
  if (EDITS.test(name)) return edited(before, [...pathsIn(input), ...patchPaths(given)]);
  if (before) return undefined;
  if (READS.test(name)) return read(pathsIn(input)[0]);
  return name === "manage_todo_list" ? planned(input.todoList, "title") : undefined;
}

/** VS Code reads the nested fields, and the CLI those at the top. Both run the same hooks. */
function reply({ context, deny, sendBack }: Advice, hookEventName: string): HookReply {
  let said: object = { additionalContext: context };
  if (deny) said = { permissionDecision: "deny", permissionDecisionReason: deny };
  if (sendBack) said = { decision: "block", reason: sendBack };
  return printed({ ...said, hookSpecificOutput: { hookEventName, ...said } });
}

export const dialect: Dialect = {
  hasOwnHooks: (payload) => runsHook(join(text(payload.cwd) ?? ".", ".github", "hooks"), "copilot"),
  read(given) {
    const payload = inSnakeCase(given);
    const happening = payload.hook_event_name === "PreCompact" ? started("compact") : usualEvent(payload, tool);
    if (!happening) return null;
    const name = String(payload.hook_event_name);
    return {
      chat: text(payload.session_id),
      cwd: text(payload.cwd),
      happening,
      carries: CARRIES[name] ?? [],
      collects: name === "PostToolUse",
      reply: (advice) => reply(advice, name),
    };
  },
};
