import { AgentpackError, type Finding } from "@agentpack/core";

/** An `error` is something that does not work. A `warning` may be just what the user wants. */
export interface Problem extends Finding {
  severity: "error" | "warning";
  /** Present where mending loses nothing and overrides no choice. It says what it did. */
  mend?(): Promise<string>;
}

export const error = ({ code, message, hint }: Finding): Problem => ({ code, severity: "error", message, hint });
export const warning = ({ code, message, hint }: Finding): Problem => ({ code, severity: "warning", message, hint });

/** A check that cannot run has not passed. */
export function asProblem(cause: unknown): Problem {
  if (cause instanceof AgentpackError) return error(cause);
  if (!(cause instanceof Error && "syscall" in cause)) throw cause;
  return error({ code: "io", message: cause.message, hint: "Check that path and its permissions." });
}
