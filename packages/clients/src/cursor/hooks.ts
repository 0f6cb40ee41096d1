import { join } from "node:path";
import type { Advice, Happening } from "@agentpack/core";
import { type Dialect, type HookReply, type Kind, printed } from "../hooks/dialect.ts";
import { type Fields, fields, integer, joined, list, numberIn, text } from "../hooks/fields.ts";
import { commanded, type Ending, edited, planned, read, requested, started, stopped } from "../hooks/happenings.ts";
import { runsHook } from "../hooks/own-hooks.ts";

const EDITS = ["Write", "Edit", "StrReplace", "Delete"];
const CARRIES: Record<string, Kind[]> = {
  sessionStart: ["context"],
  preToolUse: ["deny"],
  postToolUse: ["context"],
  stop: ["sendBack"],
};

/** Hooks that were written for Claude Code may get its names. */
const eventName = (payload: Fields): string => String(payload.hook_event_name).replace(/^./, (c) => c.toLowerCase());

/** On Windows, a workspace root comes as `/c:/project`. */
const rootOf = (payload: Fields) => text(...list(payload.workspace_roots))?.replace(/^\/(?=[a-z]:)/i, "");

function ending(payload: Fields): Ending {
  if (eventName(payload) === "postToolUseFailure") {
    const output = joined(payload.error_message);
    const interrupted = payload.is_interrupt === true || payload.failure_type === "timeout";
    return { output, exitCode: numberIn(output, /^[^\n]*\bexit code:? ([1-9]\d*)/i), interrupted };
  }
  const result = fields(payload.tool_output);
  return {
    output: joined(result.output, result.stdout, result.stderr) || joined(payload.tool_output),
    exitCode: integer(result.exitCode),
    background: fields(payload.tool_input).is_background === true,
  };
}

function tool(payload: Fields, before: boolean): Happening | undefined {
  const [name = "", input] = [text(payload.tool_name), fields(payload.tool_input)];
  const path = text(input.file_path, input.path);
  if (name === "Shell") return commanded(input.command, payload.tool_use_id, before ? undefined : ending(payload));
  if (EDITS.includes(name)) return edited(before, [path]);
  if (before) return undefined;
  if (name === "Read") return read(path);
  // A merge names only the items that changed.
  return name === "TodoWrite" && input.merge !== true ? planned(input.todos, "content") : undefined;
}

function happened(payload: Fields): Happening | undefined {
  switch (eventName(payload)) {
    case "sessionStart":
      return started(payload.source);
    case "preCompact":
      return started("compact");
    case "beforeSubmitPrompt":
    case "userPromptSubmit":
      return requested(payload.prompt);
    case "preToolUse":
      return tool(payload, true);
    case "postToolUse":
      return tool(payload, false);
    case "postToolUseFailure":
      return payload.tool_name === "Shell" && payload.failure_type !== "permission_denied"
        ? tool(payload, false)
        : undefined;
    // Only this event has the message, and only `stop` can send the agent back.
    case "afterAgentResponse":
      return stopped(payload.text, false);
    case "stop":
      return stopped(undefined, Boolean(payload.loop_count));
    default:
      return undefined;
  }
}

function reply({ context, deny, sendBack }: Advice, payload: Fields): HookReply {
  if (deny) return printed({ permission: "deny", user_message: deny, agent_message: deny });
  if (!sendBack) return printed({ additional_context: context });
  // Never twice in a row, and never after the user stopped the agent.
  return payload.loop_count || payload.status !== "completed" ? {} : printed({ followup_message: sendBack });
}

export const dialect: Dialect = {
  hasOwnHooks: (payload) => runsHook(join(rootOf(payload) ?? ".", ".cursor"), "cursor"),
  read(payload) {
    const happening = happened(payload);
    if (!happening) return null;
    const [name, input] = [eventName(payload), fields(payload.tool_input)];
    return {
      chat: text(payload.conversation_id, payload.session_id),
      cwd: text(payload.cwd, rootOf(payload)),
      dir: text(input.working_directory, input.cwd),
      happening,
      carries: CARRIES[name] ?? [],
      collects: name === "postToolUse" || name === "stop",
      reply: (advice) => reply(advice, payload),
    };
  },
};
