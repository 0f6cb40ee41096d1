import { AgentpackError } from "../../base/error.ts";

/** For a failure that came after the user's files were changed. Its own words would say that nothing was written. */
export function halfDone(what: string, cause: unknown, undo: string): AgentpackError {
  const code = cause instanceof AgentpackError ? cause.code : "io";
  const full = code === "disk-full";
  const why = full ? "The disk is full." : cause instanceof Error ? cause.message : String(cause);
  const hint = `${full ? "Free some space" : "Remove the cause"}, then run the command again, or go back with \`${undo}\`.`;
  return new AgentpackError(code, `${what} ${why}`, hint, { cause });
}
