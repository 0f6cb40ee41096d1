import { join } from "node:path";
import type { Advice, Happening } from "@agentpack/core";
import { commanded, edited, failedBy, listed, read, started, stopped, toolCall } from "../happenings/build.ts";
import { type Fields, fields, list, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { type Change, patchChange, together } from "../happenings/patch.ts";
import { SEND_BACK } from "../happenings/words.ts";
import { carriedBy, type Dialect, type HookReply, type Kind, printed } from "../hooks/dialect.ts";
import { runsHook, topOf } from "../hooks/own-hooks.ts";
import { usualEvent } from "../hooks/usual-events.ts";
import { findLast } from "../transcripts/tail.ts";
import { ending } from "./shell.ts";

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
  SubagentStart: ["context"],
  Stop: ["sendBack"],
};

/** Fields come in snake case or in camel case. */
const inSnakeCase = (payload: Fields): Fields =>
  Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value]),
  );

function change(input: Fields, given: unknown): Change {
  const named = [input, ...list(input.replacements), ...list(input.files)].map((entry) => {
    const edit = inSnakeCase(fields(entry));
    return {
      paths: [text(entry, edit.file_path, edit.path)],
      added: text(edit.new_string, edit.new_str, edit.content, edit.file_text, edit.code),
      removed: text(edit.old_string, edit.old_str),
    };
  });
  return together([...named, patchChange(input.input), patchChange(given)]);
}

function tool(payload: Fields, before: boolean): Happening | undefined {
  const given = payload.tool_input ?? payload.tool_args;
  const call = toolCall(payload.tool_use_id, payload.tool_name, given);
  const { id, name, input } = call;
  if (SHELLS.test(name))
    return commanded(
      input.command,
      id,
      before ? undefined : ending(payload.tool_response, inSnakeCase(fields(payload.tool_result)), input),
    );
  if (EDITS.test(name)) return edited(before, id, change(input, given));
  if (before) return ownToolCalled(call, true);
  if (READS.test(name)) return read(change(input, undefined).paths[0]);
  if (name === "manage_todo_list") return listed(id, input.todoList, "title");
  return /^(?:TodoWrite|update_todo)$/.test(name)
    ? listed(id, checklist(input.todos), "content")
    : ownToolCalled(call, false);
}

/** The CLI's to-do list is a checklist in markdown. */
function checklist(todos: unknown): unknown {
  if (typeof todos !== "string") return todos;
  const items = todos.matchAll(/^[ \t]*[-*] \[(.)\] (.+)$/gm);
  return Array.from(items, ([, mark = "", content]) => ({
    content,
    status: /x/i.test(mark) ? "completed" : "pending",
  }));
}

/** `Stop` does not carry the agent's last message, but the transcript has it. */
function closingMessage({ transcript_path }: Fields): string | undefined {
  return findLast(text(transcript_path), '.message"', ({ type, agentId, data }) => {
    const { content, parentToolCallId } = fields(data);
    if (agentId || parentToolCallId) return undefined;
    return type === "user.message" ? "" : type === "assistant.message" ? text(content) : undefined;
  });
}

function happened(payload: Fields): Happening | undefined {
  switch (payload.hook_event_name) {
    case "PreCompact":
      return started("compact");
    case "Stop":
      return stopped(text(payload.last_assistant_message) ?? closingMessage(payload), payload.stop_hook_active);
    case "ErrorOccurred":
      return payload.error_context === "model_call" && payload.recoverable === false
        ? stopped(undefined, false, failedBy(fields(payload.error).message))
        : undefined;
    default:
      return usualEvent(payload, tool);
  }
}

/** VS Code reads the nested fields, and the CLI those at the top. Both run the same hooks. */
function reply({ context, deny, sendBack }: Advice, hookEventName: string): HookReply {
  let said: object = { additionalContext: context };
  if (deny) said = { permissionDecision: "deny", permissionDecisionReason: deny };
  if (sendBack) said = { decision: "block", reason: `${SEND_BACK}\n${sendBack}` };
  return printed({ ...said, hookSpecificOutput: { hookEventName, ...said } });
}

export const dialect: Dialect = {
  hasOwnHooks: (payload) => runsHook(join(topOf(text(payload.cwd) ?? "."), ".github", "hooks"), "copilot"),
  read(given) {
    const payload = inSnakeCase(given);
    const name = text(payload.hook_event_name) ?? "";
    return {
      chat: text(payload.session_id),
      // The CLI names a subagent, and gives it no id.
      agent: text(payload.agent_id, name.startsWith("Subagent") && payload.agent_name),
      transcript: text(payload.transcript_path),
      cwd: text(payload.cwd),
      happenings: [happened(payload)],
      carries: carriedBy(CARRIES, name),
      collects: name === "PostToolUse",
      reply: (advice) => reply(advice, name),
    };
  },
};
