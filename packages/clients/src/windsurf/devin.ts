import type { Happening } from "@agentpack/core";
import { commanded, edited, read, toolCall } from "../happenings/build.ts";
import { type Fields, fields, joined, numberIn, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { patchChange, together } from "../happenings/patch.ts";
import { carriedBy, type Environment, type HookEvent, type Kind, printed, replyTo } from "../hooks/dialect.ts";
import { usualEvent } from "../hooks/usual-events.ts";

const CARRIES: Record<string, Kind[]> = {
  SessionStart: ["context"],
  UserPromptSubmit: ["context"],
  PreToolUse: ["deny"],
  PostToolUse: ["context"],
  Stop: ["sendBack"],
};

function tool(payload: Fields, before: boolean): Happening | undefined {
  const call = toolCall(payload.tool_use_id, payload.tool_name, payload.tool_input);
  const { id, name, input } = call;
  const { success, output: said, error } = fields(payload.tool_response);
  if (name === "exec") {
    const output = joined(said, error);
    // `success` speaks of the tool, so it does not show that the command passed.
    const ending = { output, exitCode: numberIn(output, /Exit code: (-?\d+)\s*$/), failed: success === false };
    return commanded(input.command, id, before ? undefined : ending);
  }
  if (success === false) return undefined;
  if (name === "apply_patch") return edited(before, id, together(Object.values(input).map(patchChange)));
  if (name === "write" || name === "edit") {
    return edited(before, id, {
      paths: [input.file_path],
      added: input.new_string ?? input.content,
      removed: input.old_string,
    });
  }
  return name === "read" && !before ? read(input.file_path) : ownToolCalled(call, before);
}

/** An event of Windsurf's newer agent, which has Claude Code's events and tools of its own. */
export function devinEvent(payload: Fields, env: Environment): HookEvent {
  const name = text(payload.hook_event_name) ?? "";
  return {
    chat: text(payload.session_id),
    cwd: text(payload.cwd, env.DEVIN_PROJECT_DIR),
    dir: text(fields(payload.tool_input).workdir),
    happenings: [usualEvent(payload, tool)],
    carries: carriedBy(CARRIES, name),
    collects: name === "PostToolUse",
    reply: (advice) => (advice.deny ? printed({ decision: "block", reason: advice.deny }) : replyTo(name)(advice)),
  };
}
