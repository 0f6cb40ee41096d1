import type { Happening } from "@agentpack/core";
import { reported, requested, started, stopped } from "../happenings/build.ts";
import type { Fields } from "../happenings/fields.ts";

/** The events that Codex and Copilot name as Claude Code does. Only their tools differ. */
export function usualEvent(
  payload: Fields,
  tool: (payload: Fields, before: boolean) => Happening | undefined,
): Happening | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return started(payload.source);
    case "UserPromptSubmit":
      return requested(payload.prompt);
    case "PreToolUse":
      return tool(payload, true);
    case "PostToolUse":
      return tool(payload, false);
    case "SubagentStart":
      return { type: "subagent-start" };
    case "SubagentStop":
      // Claude Code's own errands, such as writing a summary, end as subagents whose type is empty.
      if (payload.agent_type === "") return undefined;
      return reported(payload.agent_type ?? payload.agent_name, payload.last_assistant_message);
    case "Stop":
      return stopped(payload.last_assistant_message, payload.stop_hook_active);
    case "Interrupt":
      return stopped(undefined, false, "interrupted");
    case "SessionEnd":
      return { type: "end" };
    default:
      return undefined;
  }
}
