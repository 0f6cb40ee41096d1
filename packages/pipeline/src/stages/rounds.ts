import { oneLine } from "@agentpack/core";
import type { Progress } from "../progress.ts";
import type { Step, Tools } from "./stage.ts";

const MAX_REASON = 2000;

/** Ends the run with the task blocked. Going on with it later starts the count of rounds anew. */
export async function block({ pack }: Tools, reason: string, progress: Partial<Progress>): Promise<Step> {
  const message = oneLine(reason, MAX_REASON);
  await pack.blockTask({ reason: message });
  return {
    failed: true,
    summary: message,
    progress: { ...progress, round: 1 },
    result: { outcome: "blocked", message },
  };
}

export async function recordRound({ round, attempt }: Progress, { pack }: Tools, why: string): Promise<void> {
  await pack.recordDeadEnd({
    text: `Round ${round}: ${attempt ?? "no account given"}`,
    reason: oneLine(why, MAX_REASON),
  });
}

/** After a failed round, goes back to the loop's writer while rounds are left. */
export async function nextRound({ round }: Progress, tools: Tools, next: Progress["next"], why: string): Promise<Step> {
  const { maxRounds } = tools.options;
  if (round >= maxRounds) return block(tools, `Out of rounds (${maxRounds}) at ${next}. ${why}`, { next });
  return { failed: true, summary: oneLine(why, MAX_REASON), progress: { next, round: round + 1 } };
}

/** A failed round becomes a dead end, which the next one finds in its resume. */
export async function failRound(progress: Progress, tools: Tools, next: Progress["next"], why: string): Promise<Step> {
  await recordRound(progress, tools, why);
  return nextRound(progress, tools, next, why);
}
