import { join } from "node:path";
import type { Advice, Happening, TurnEnding } from "@agentpack/core";
import {
  commanded,
  type Ending,
  edited,
  listed,
  read,
  reported,
  requested,
  started,
  stopped,
  toolCall,
} from "../happenings/build.ts";
import { type Fields, fields, integer, joined, list, numberIn, text } from "../happenings/fields.ts";
import { isOwnTool, ownToolCalled } from "../happenings/own-tools.ts";
import { SEND_BACK } from "../happenings/words.ts";
import { carriedBy, type Dialect, type HookReply, type Kind, printed } from "../hooks/dialect.ts";
import { runsHook } from "../hooks/own-hooks.ts";

const EDITS = ["Write", "Edit", "StrReplace", "Delete"];
const CARRIES: Record<string, Kind[]> = {
  sessionStart: ["context"],
  // `beforeSubmitPrompt` takes context too, but the local agent drops it.
  preToolUse: ["context", "deny"],
  postToolUse: ["context"],
  postToolUseFailure: ["context"],
  stop: ["sendBack"],
};

/** Hooks that were written for Claude Code may get its names. */
const eventName = (payload: Fields): string =>
  (text(payload.hook_event_name) ?? "").replace(/^./, (c) => c.toLowerCase());

/** On Windows, a workspace root comes as `/c:/project`. */
const rootOf = (payload: Fields) => text(...list(payload.workspace_roots))?.replace(/^\/(?=[a-z]:)/i, "");

function ending(payload: Fields): Ending {
  if (eventName(payload) === "postToolUseFailure") {
    const output = joined(payload.error_message);
    const interrupted = payload.is_interrupt === true || payload.failure_type === "timeout";
    // The message is the command's output. Cursor names the code only where there was none.
    const exitCode = numberIn(output, /^Command (?:failed|exited) with (?:exit )?code:? ([1-9]\d*)/i);
    return { output, exitCode, failed: true, interrupted };
  }
  const result = fields(payload.tool_output);
  const exitCode = integer(result.exitCode);
  // A shell that goes on in the background is answered with its id alone.
  const background =
    fields(payload.tool_input).is_background === true || (exitCode === undefined && result.shell_id !== undefined);
  const output = joined(result.output, result.stdout, result.stderr);
  return {
    output: background || exitCode !== undefined ? output : output || joined(payload.tool_output),
    exitCode,
    background,
  };
}

function tool(payload: Fields, before: boolean): Happening | undefined {
  const call = toolCall(payload.tool_use_id, payload.tool_name, payload.tool_input);
  const { id, name, input } = call;
  const path = text(input.file_path, input.path);
  if (name === "Shell") return commanded(input.command, id, before ? undefined : ending(payload));
  if (EDITS.includes(name)) {
    const added = text(input.new_string, input.content, input.contents);
    return edited(before, id, { paths: [path], added, removed: input.old_string });
  }
  // Cursor names an MCP tool without its server.
  if (name.startsWith("MCP:") && isOwnTool(name.slice(4))) {
    return ownToolCalled({ ...call, name: `agentpack_${name.slice(4)}` }, before);
  }
  if (before) return undefined;
  if (name === "Read") return read(path);
  // A merge names only the items that changed.
  return name === "TodoWrite" && input.merge !== true ? listed(id, input.todos, "content") : undefined;
}

const endingOf = ({ status }: Fields): TurnEnding =>
  status === "aborted" ? "interrupted" : status === "error" ? "error" : "finished";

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
      return stopped(undefined, Boolean(payload.loop_count), endingOf(payload));
    case "subagentStop":
      return payload.status === "completed" ? reported(payload.subagent_type, payload.summary) : undefined;
    case "sessionEnd":
      return { type: "end" };
    default:
      return undefined;
  }
}

function reply({ context, deny, sendBack }: Advice, payload: Fields): HookReply {
  if (deny) return printed({ permission: "deny", user_message: deny, agent_message: deny });
  if (!sendBack) return printed({ additional_context: context });
  // Never twice in a row, and never after the user stopped the agent.
  return payload.loop_count || payload.status !== "completed"
    ? {}
    : printed({ followup_message: `${SEND_BACK}\n${sendBack}` });
}

export const dialect: Dialect = {
  hasOwnHooks: (payload) => runsHook(join(rootOf(payload) ?? ".", ".cursor"), "cursor"),
  read(payload) {
    const [name, input] = [eventName(payload), fields(payload.tool_input)];
    return {
      chat: text(payload.conversation_id, payload.session_id),
      cwd: text(payload.cwd, rootOf(payload)),
      dir: text(input.working_directory, input.cwd),
      happenings: [happened(payload)],
      carries: carriedBy(CARRIES, name),
      collects: name.startsWith("postToolUse") || name === "stop",
      reply: (advice) => reply(advice, payload),
    };
  },
};
