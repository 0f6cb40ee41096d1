import type { Happening } from "@agentpack/core";
import { findExecution } from "../hooks/codex-ending.ts";
import { type Dialect, replyTo, usuallyCarried } from "../hooks/dialect.ts";
import { type Fields, fields, joined, text } from "../hooks/fields.ts";
import { commanded, edited, patchPaths, planned, taskCalled } from "../hooks/happenings.ts";
import { usualEvent } from "../hooks/usual-events.ts";

function tool(payload: Fields, before: boolean): Happening | undefined {
  const input = fields(payload.tool_input);
  switch (payload.tool_name) {
    case "apply_patch":
      return edited(before, patchPaths(input.command));
    case "Bash":
      return commanded(
        input.command,
        payload.tool_use_id,
        before ? undefined : { output: joined(payload.tool_response) },
      );
    case "update_plan":
      return before ? undefined : planned(input.plan, "step");
    default:
      return before ? undefined : taskCalled(payload.tool_name, input.action);
  }
}

export const dialect: Dialect = {
  async read(payload) {
    let happening = usualEvent(payload, tool);
    if (!happening) return null;
    let dir = text(fields(payload.tool_input).workdir);
    const transcript = text(payload.transcript_path);
    if (happening.type === "after-command" && happening.call && transcript) {
      const execution = await findExecution(transcript, happening.call);
      happening = { ...happening, exitCode: execution?.exitCode };
      dir = execution?.dir ?? dir;
    }
    const [chat, cwd] = [text(payload.session_id), text(payload.cwd)];
    const reply = replyTo(String(payload.hook_event_name));
    return { chat, cwd, dir, happening, carries: usuallyCarried(happening), reply };
  },
};
