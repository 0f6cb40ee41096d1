import type { Happening } from "@agentpack/core";
import { type Dialect, replyTo, usuallyCarried } from "../hooks/dialect.ts";
import { type Fields, fields, isFields, joined, numberIn, text } from "../hooks/fields.ts";
import { commanded, type Ending, edited, planned, read, taskCalled } from "../hooks/happenings.ts";
import { usualEvent } from "../hooks/usual-events.ts";

const EDITS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

function ending({ tool_input, tool_response }: Fields): Ending {
  if (!isFields(tool_response)) return { output: joined(tool_response) };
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
    interrupted: is_interrupt === true || output.startsWith("Command timed out"),
  };
}

function tool(payload: Fields, before: boolean): Happening | undefined {
  const [name = "", input] = [text(payload.tool_name), fields(payload.tool_input)];
  if (name === "Bash") return commanded(input.command, payload.tool_use_id, before ? undefined : ending(payload));
  if (EDITS.includes(name)) return edited(before, [input.file_path, input.notebook_path]);
  if (before) return undefined;
  if (name === "Read") return read(input.file_path);
  // A subagent's list is not the chat's.
  return name === "TodoWrite" && !payload.agent_id ? planned(input.todos, "content") : taskCalled(name, input.action);
}

function happened(payload: Fields): Happening | undefined {
  if (payload.hook_event_name !== "PostToolUseFailure") return usualEvent(payload, tool);
  if (payload.tool_name !== "Bash") return undefined;
  return commanded(fields(payload.tool_input).command, payload.tool_use_id, failure(payload));
}

export const dialect: Dialect = {
  sender(payload) {
    if ("cursor_version" in payload || "workspace_roots" in payload) return "cursor";
    if (/[\\/]projects[\\/][^\\/]+[\\/][^\\/]+\.jsonl$/.test(text(payload.transcript_path) ?? "")) return undefined;
    return "sessionId" in payload || "timestamp" in payload ? "copilot" : undefined;
  },
  read(payload) {
    const happening = happened(payload);
    if (!happening) return null;
    const reply = replyTo(String(payload.hook_event_name));
    return {
      chat: text(payload.session_id),
      cwd: text(payload.cwd),
      cwdMoves: true,
      happening,
      carries: usuallyCarried(happening),
      reply,
    };
  },
};
