import type { Happening } from "@agentpack/core";
import { type Dialect, printed, usuallyCarried } from "../hooks/dialect.ts";
import { type Fields, fields, integer, joined, text } from "../hooks/fields.ts";
import {
  commanded,
  edited,
  patchPaths,
  planned,
  read,
  requested,
  started,
  stopped,
  taskCalled,
} from "../hooks/happenings.ts";

function tool(payload: Fields, before: boolean): Happening | undefined {
  const args = fields(payload.args);
  switch (payload.tool) {
    case "bash": {
      // A command that was aborted or timed out has a null code.
      const ending = {
        output: joined(payload.output),
        exitCode: integer(payload.exit),
        interrupted: payload.exit === null,
      };
      return commanded(args.command, payload.callID, before ? undefined : ending);
    }
    case "write":
    case "edit":
    case "multiedit":
    case "patch":
    case "apply_patch":
      return edited(before, [args.filePath, ...patchPaths(args.patchText)]);
    case "read":
      return before ? undefined : read(args.filePath);
    case "todowrite":
      return before ? undefined : planned(args.todos, "content");
    default:
      return before ? undefined : taskCalled(payload.tool, args.action);
  }
}

function happened(payload: Fields): Happening | undefined {
  switch (payload.event) {
    case "start":
      return started(payload.source);
    case "prompt":
      return requested(payload.prompt);
    case "before":
      return tool(payload, true);
    case "after":
      return tool(payload, false);
    case "stop":
      return stopped(payload.message, payload.again);
    default:
      return undefined;
  }
}

/** Both ends are ours: the payload comes from hooks/opencode-plugin.ts, which takes core's advice as it is. */
export const dialect: Dialect = {
  read(payload) {
    const happening = happened(payload);
    if (!happening) return null;
    return {
      chat: text(payload.sessionID),
      cwd: text(payload.cwd),
      dir: text(fields(payload.args).workdir),
      happening,
      carries: payload.event === "before" ? ["deny"] : usuallyCarried(happening),
      collects: payload.event === "after",
      reply: printed,
    };
  },
};
