import { AgentpackError, type ErrorCode, oneLine } from "@agentpack/core";
import { ApplicationFailure } from "@temporalio/activity";

const TRANSIENT: ReadonlySet<ErrorCode> = new Set(["locked", "io", "git-failed", "disk-full"]);
const MAX_TEXT = 1000;

/** What git says when a remote turns it away. */
const TURNED_AWAY =
  /authentication failed|could not read (?:username|password)|permission denied|returned error: 40[13]|repository .*not found/i;
/** Git has other words and languages for that. At Temporal's default intervals, these attempts take about 20 minutes. */
const MAX_GIT_ATTEMPTS = 20;

/** True if another attempt would get the same answer. */
export const isRefusal = (error: unknown): boolean => error instanceof AgentpackError && !TRANSIENT.has(error.code);

/** An expected failure in Temporal's terms. Any other error stays as it is. */
export function toFailure(error: unknown, attempt: number): unknown {
  if (!(error instanceof AgentpackError)) return error;
  const hopeless = error.code === "git-failed" && (attempt >= MAX_GIT_ATTEMPTS || TURNED_AWAY.test(error.message));
  return ApplicationFailure.create({
    type: error.code,
    message: `${oneLine(error.message, MAX_TEXT)} ${oneLine(error.hint, MAX_TEXT)}`,
    nonRetryable: hopeless || isRefusal(error),
  });
}
