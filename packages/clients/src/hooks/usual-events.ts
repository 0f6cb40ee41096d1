import type { Happening } from "@agentpack/core";
import type { Fields } from "./fields.ts";
import { requested, started, stopped } from "./happenings.ts";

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
    case "Stop":
      return stopped(payload.last_assistant_message, payload.stop_hook_active);
    default:
      return undefined;
  }
}
