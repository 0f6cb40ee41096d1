import { join } from "node:path";
import type { Happening } from "@agentpack/core";
import { commanded, edited, read, requested, stopped } from "../happenings/build.ts";
import { type Fields, fields, list, text } from "../happenings/fields.ts";
import { type Change, together } from "../happenings/patch.ts";
import { carriedBy, type Dialect, type Kind } from "../hooks/dialect.ts";
import { runsHook } from "../hooks/own-hooks.ts";
import { devinEvent } from "./devin.ts";

// The agent hears a hook only when it exits with 2, which blocks an action that is still to come.
const CARRIES: Record<string, Kind[]> = {
  pre_write_code: ["deny"],
  post_write_code: ["context"],
  post_read_code: ["context"],
  post_run_command: ["context"],
};

function change({ file_path, edits }: Fields): Change {
  const pieces = list(edits).map(fields);
  return {
    ...together(pieces.map((edit) => ({ paths: [], added: edit.new_string, removed: edit.old_string }))),
    paths: [file_path],
  };
}

/** A response holds every step since the prompt, each of the agent's remarks under this heading. */
const closingMessage = (response: string) => response.split(/^### Planner Response[ \t]*$/m).at(-1);

function happened(name: string, info: Fields): Happening | undefined {
  switch (name) {
    case "pre_user_prompt":
      return requested(info.user_prompt);
    case "post_read_code":
      return read(info.file_path);
    case "pre_write_code":
    case "post_write_code":
      return edited(name === "pre_write_code", undefined, change(info));
    case "pre_run_command":
      return commanded(info.command_line, undefined);
    case "post_run_command":
      // Cascade tells neither the output nor the exit code.
      return commanded(info.command_line, undefined, { output: "" });
    case "post_cascade_response":
      // It cannot be sent back either.
      return stopped(closingMessage(text(info.response) ?? ""), true);
    default:
      return undefined;
  }
}

export const dialect: Dialect = {
  hasOwnHooks: (_, env) => runsHook(join(env.DEVIN_PROJECT_DIR ?? ".", ".devin"), "windsurf"),
  read(payload, env) {
    if ("hook_event_name" in payload) return devinEvent(payload, env);
    const [name, info] = [text(payload.agent_action_name) ?? "", fields(payload.tool_info)];
    const carries = carriedBy(CARRIES, name);
    return {
      chat: text(payload.trajectory_id),
      cwd: text(info.cwd),
      happenings: [happened(name, info)],
      carries,
      collects: carries.includes("context"),
      reply: ({ deny, context }) => ({ stderr: `${deny ?? context}\n`, exitCode: 2 }),
    };
  },
};
