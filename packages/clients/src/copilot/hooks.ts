import { join } from "node:path";
import type { Advice, Happening } from "@agentpack/core";
import { failedBy, started, stopped } from "../happenings/build.ts";
import { type Fields, fields, text } from "../happenings/fields.ts";
import { SEND_BACK } from "../happenings/words.ts";
import { carriedBy, type Dialect, type HookReply, type Kind, printed } from "../hooks/dialect.ts";
import { runsHook, topOf } from "../hooks/own-hooks.ts";
import { usualEvent } from "../hooks/usual-events.ts";
import { findLast } from "../transcripts/tail.ts";
import { inSnakeCase, tool } from "./tools.ts";

const CARRIES: Record<string, Kind[]> = {
  SessionStart: ["context"],
  UserPromptSubmit: ["context"],
  PreToolUse: ["context", "deny"],
  PostToolUse: ["context"],
  SubagentStart: ["context"],
  Stop: ["sendBack"],
};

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
    case "SessionStart":
      return { ...started(payload.source), afterPrompt: true };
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
