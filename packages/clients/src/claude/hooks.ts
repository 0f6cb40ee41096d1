import type { Happening } from "@agentpack/core";
import { isObject } from "@agentpack/core/internal";
import { commanded, type Ending, failedBy, started, stopped, toolCall } from "../happenings/build.ts";
import { type Fields, fields, joined, numberIn, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { carriedBy, type Dialect, replyTo, USUALLY_CARRIED } from "../hooks/dialect.ts";
import { usualEvent } from "../hooks/usual-events.ts";
import { parentOf } from "./fork.ts";
import { prompted, summarised } from "./messages.ts";
import { afterTool, beforeTool, isShell } from "./tools.ts";

/** Other sources of a prompt are notifications, timers and the like. Older versions name none. */
const TYPED = [undefined, "user", "sdk"];

const callOf = ({ tool_use_id, tool_name, tool_input }: Fields) => toolCall(tool_use_id, tool_name, tool_input);

function ending({ tool_input, tool_response }: Fields): Ending {
  if (!isObject(tool_response)) return { output: joined(tool_response) };
  const interrupted = tool_response.interrupted === true;
  // A code that Claude Code explains away, such as 1 from grep, also arrives as a success.
  const passed = !interrupted && !tool_response.returnCodeInterpretation;
  return {
    output: joined(tool_response.stdout, tool_response.stderr),
    exitCode: passed ? 0 : undefined,
    interrupted,
    background: Boolean(fields(tool_input).run_in_background || tool_response.backgroundTaskId),
  };
}

function failure({ error, is_interrupt }: Fields): Ending {
  const said = joined(error);
  const output = said.replace(/^Exit code -?\d+\n?/, "");
  return {
    output,
    exitCode: numberIn(said, /^Exit code (-?\d+)/),
    failed: true,
    interrupted: is_interrupt === true || output.startsWith("Command timed out"),
  };
}

function tool(payload: Fields, before: boolean): Happening | undefined {
  const call = callOf(payload);
  if (before) return beforeTool(call);
  if (isShell(call)) return commanded(call.input.command, call.id, ending(payload));
  return afterTool(call, fields(payload.tool_response));
}

function happened(payload: Fields): (Happening | undefined)[] {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return [{ ...started(payload.source), ...(payload.source === "fork" && { parent: parentOf(payload) }) }];
    case "UserPromptSubmit":
      return TYPED.some((source) => source === payload.source) ? prompted(payload.prompt) : [];
    case "PostToolUseFailure": {
      const call = callOf(payload);
      return [isShell(call) ? commanded(call.input.command, call.id, failure(payload)) : ownToolCalled(call, false)];
    }
    case "PostCompact":
      return [summarised(payload.compact_summary)];
    case "StopFailure":
      // Its last message is the client's notice, not the agent's.
      return [stopped(undefined, false, failedBy(payload.error))];
    default:
      return [usualEvent(payload, tool)];
  }
}

export const dialect: Dialect = {
  sender(payload, env) {
    if ("cursor_version" in payload || "workspace_roots" in payload) return "cursor";
    if (/[\\/]projects[\\/][^\\/]+[\\/][^\\/]+\.jsonl$/.test(text(payload.transcript_path) ?? "")) return undefined;
    if (env.DEVIN_PROJECT_DIR && !("timestamp" in payload)) return "windsurf";
    return "sessionId" in payload || "timestamp" in payload ? "copilot" : undefined;
  },
  isParent: true,
  read(payload, env) {
    const name = text(payload.hook_event_name) ?? "";
    return {
      chat: text(payload.session_id),
      agent: text(payload.agent_id),
      transcript: text(payload.transcript_path),
      cwd: text(payload.cwd),
      cwdMoves: true,
      project: text(env.CLAUDE_PROJECT_DIR),
      happenings: happened(payload),
      carries: carriedBy(USUALLY_CARRIED, name),
      reply: replyTo(name),
    };
  },
};
