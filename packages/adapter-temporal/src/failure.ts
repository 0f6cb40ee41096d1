import { AgentpackError, type ErrorCode, oneLine } from "@agentpack/core";
import { ApplicationFailure } from "@temporalio/activity";

const TRANSIENT: ReadonlySet<ErrorCode> = new Set(["locked", "io", "git-failed", "disk-full"]);
const MAX_TEXT = 1000;

/** True if another attempt would get the same answer. */
export const isRefusal = (error: unknown): boolean => error instanceof AgentpackError && !TRANSIENT.has(error.code);

/** An expected failure in Temporal's terms. Any other error stays as it is. */
export function toFailure(error: unknown): unknown {
  if (!(error instanceof AgentpackError)) return error;
  return ApplicationFailure.create({
    type: error.code,
    message: `${oneLine(error.message, MAX_TEXT)} ${oneLine(error.hint, MAX_TEXT)}`,
    nonRetryable: isRefusal(error),
  });
}
