import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import { presentChecks, seenLive } from "../../model/checks.ts";
import { isEvent } from "../../model/events/all.ts";
import type { DamagedLine } from "../../model/ports/store.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "./records.ts";
import { describeCheck } from "./wording.ts";

export interface Proof {
  /** The ids of fresh passes that were seen live. */
  evidence: string[];
  /** Why they do not verify the task. Missing if they do. */
  gap?: string;
  /** The gap is only that documentation changed after the checks. */
  docsOnly?: boolean;
}

function gapIn(checks: Evidence[], holds: (check: Evidence) => boolean): string | undefined {
  const failed = checks.findLast(({ outcome }) => outcome === "failed");
  if (failed) return `a check stands failed (${describeCheck(failed)})`;
  // A fresh lint must not vouch for tests that ran on other content.
  const decisive =
    checks.findLast(({ family, filtered }) => family === "test" && !filtered) ??
    checks.findLast(({ family }) => family === "test") ??
    checks.findLast(holds) ??
    checks.at(-1);
  if (!decisive) return "no test, lint, typecheck or build was run";
  return holds(decisive) ? undefined : `there is no full, fresh pass (${describeCheck(decisive)})`;
}

/** As `proofOf`, and a rejection is not undone by the checks that the reviewer had already seen. */
export async function readProof(ctx: Context, task: string): Promise<Proof & { rejection?: string }> {
  const { events, damaged } = await readOutline(ctx, task);
  const checks = presentChecks(evidenceIn(events));
  const proof = proofOf(await judgeEvidence(ctx, checks), damaged);
  const verdict = events
    .filter((event) => isEvent(event, "task-moved"))
    .findLast(({ verification }) => verification?.status === "passed" || verification?.status === "failed");
  const answered = checks.some(({ id, seq }) => proof.evidence.includes(id) && seq > (verdict?.seq ?? 0));
  if (verdict?.verification?.status !== "failed" || answered) return proof;
  const why = verdict.verification.summary ? ` (${oneLine(verdict.verification.summary, 200)})` : "";
  return { ...proof, rejection: `verification failed${why} and no check has passed since` };
}

/** What a task's present checks prove about the worktree as it is now. */
export function proofOf(present: Evidence[], damaged: DamagedLine[] = []): Proof {
  if (damaged.length > 0) return { evidence: [], gap: "a ledger line is damaged, and may have held a failed check" };
  const checks = present.filter(({ family }) => family !== "other");
  const passed = (check: Evidence) => check.outcome === "passed" && seenLive(check) && !check.filtered;
  const holds = (check: Evidence) => passed(check) && check.freshness === "fresh";
  const gap = gapIn(checks, holds);
  const docsOnly =
    Boolean(gap) && !gapIn(checks, (check) => holds(check) || (passed(check) && check.docsOnly === true));
  return { evidence: checks.filter(holds).map(({ id }) => id), gap, docsOnly };
}
