import type { Happening } from "@agentpack/core";
import { type Dialect, type Kind, printed, replyTo } from "../hooks/dialect.ts";
import { type Fields, fields, joined, text } from "../hooks/fields.ts";
import {
  commanded,
  type Ending,
  edited,
  planned,
  read,
  requested,
  started,
  stopped,
  taskCalled,
} from "../hooks/happenings.ts";

const CARRIES: Record<string, Kind[]> = {
  SessionStart: ["context"],
  BeforeAgent: ["context"],
  BeforeTool: ["deny"],
  AfterTool: ["context"],
  AfterAgent: ["sendBack"],
};

/** The lines that Gemini CLI puts after a command's output. */
const TRAILER = /^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/;

function ending(input: Fields, response: Fields): Ending {
  const said = joined(response.llmContent)
    .replace(/^\s*<untrusted_context>\s*/, "")
    .replace("</untrusted_context>", "")
    .trimEnd();
  const lines = said.split(/\r?\n/);
  const facts = new Map<string, string>();
  for (;;) {
    const [, name, value = ""] = TRAILER.exec(lines.at(-1) ?? "") ?? [];
    if (!name || facts.has(name)) break;
    if (value !== "(none)") facts.set(name, value);
    lines.pop();
  }
  const body = lines.join("\n");
  const code = facts.get("Exit Code") ?? "";
  // Success is told only by the lack of a code, so any sign of another form leaves the outcome unknown.
  const doubtful = /^(Exit Code|Signal): /m.test(body) || facts.has("Error") || facts.has("Signal") || response.error;
  const passed = !code && said.startsWith("Output: ") && !doubtful;
  return {
    output: joined(body.replace(/^Output: (\(empty\)$)?/, ""), facts.get("Error")),
    exitCode: /^-?\d+$/.test(code) ? Number(code) : passed ? 0 : undefined,
    interrupted: facts.has("Signal") || /^Command was (automatically )?cancelled/.test(said),
    background: input.is_background === true || /^Command (moved to|is running in) background/.test(said),
  };
}

function tool(payload: Fields, before: boolean): Happening | undefined {
  const [name, input, response] = [payload.tool_name, fields(payload.tool_input), fields(payload.tool_response)];
  if (name === "run_shell_command")
    return commanded(input.command, undefined, before ? undefined : ending(input, response));
  if (response.error) return undefined;
  if (name === "write_file" || name === "replace") return edited(before, [input.file_path]);
  if (before) return undefined;
  if (name === "read_file") return read(text(input.file_path, input.absolute_path));
  return name === "write_todos" ? planned(input.todos, "description") : taskCalled(name, input.action);
}

function happened(payload: Fields): Happening | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return started(payload.source === "compress" ? "compact" : payload.source);
    case "PreCompress":
      return payload.trigger === "manual" ? started("compact") : undefined;
    case "BeforeAgent":
      // What earlier hooks injected is part of the prompt.
      return requested(text(payload.prompt)?.replace(/<hook_context>[\s\S]*?<\/hook_context>\s*/g, ""));
    case "BeforeTool":
      return tool(payload, true);
    case "AfterTool":
      return tool(payload, false);
    case "AfterAgent":
      return stopped(payload.prompt_response, payload.stop_hook_active);
    default:
      return undefined;
  }
}

export const dialect: Dialect = {
  read(payload) {
    const happening = happened(payload);
    if (!happening) return null;
    const [name, input] = [String(payload.hook_event_name), fields(payload.tool_input)];
    return {
      chat: text(payload.session_id),
      cwd: text(payload.cwd),
      dir: text(input.dir_path, input.directory),
      happening,
      carries: CARRIES[name] ?? [],
      collects: name === "AfterTool" || name === "BeforeAgent",
      reply: (advice) => (advice.deny ? printed({ decision: "deny", reason: advice.deny }) : replyTo(name)(advice)),
    };
  },
};
