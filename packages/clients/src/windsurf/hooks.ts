import type { Happening } from "@agentpack/core";
import type { Dialect, Kind } from "../hooks/dialect.ts";
import { type Fields, fields, text } from "../hooks/fields.ts";
import { commanded, edited, read, requested, stopped } from "../hooks/happenings.ts";

// The agent hears a hook only when it exits with 2, which blocks an action that is still to come.
const CARRIES: Record<string, Kind[]> = {
  pre_write_code: ["deny"],
  post_write_code: ["context"],
  post_read_code: ["context"],
  post_run_command: ["context"],
};

function happened(name: string, info: Fields): Happening | undefined {
  switch (name) {
    case "pre_user_prompt":
      return requested(info.user_prompt);
    case "post_read_code":
      return read(info.file_path);
    case "pre_write_code":
    case "post_write_code":
      return edited(name === "pre_write_code", [info.file_path]);
    case "pre_run_command":
      return commanded(info.command_line, undefined);
    case "post_run_command":
      // Cascade tells neither the output nor the exit code.
      return commanded(info.command_line, undefined, { output: "" });
    case "post_cascade_response":
      // It cannot be sent back either.
      return stopped(info.response, true);
    default:
      return undefined;
  }
}

export const dialect: Dialect = {
  read(payload) {
    const [name, info] = [String(payload.agent_action_name), fields(payload.tool_info)];
    const happening = happened(name, info);
    if (!happening) return null;
    const carries = CARRIES[name] ?? [];
    return {
      chat: text(payload.trajectory_id),
      cwd: text(info.cwd),
      happening,
      carries,
      collects: carries.includes("context"),
      reply: ({ deny, context }) => ({ stderr: `${deny ?? context}\n`, exitCode: 2 }),
    };
  },
};
