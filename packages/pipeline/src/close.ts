import { AgentpackError, type Pack } from "@agentpack/core";
import type { PipelineEvent, Result } from "./events.ts";
import { readProgress } from "./progress.ts";
import { storedPlan } from "./stored-plan.ts";

/** Completes the plan and the task. The pack decides by its own evidence whether that counts as passed. */
export async function closeTask(pack: Pack, ended: Result, emit: (event: PipelineEvent) => void): Promise<Result> {
  const { outcome, message } = ended;
  const stored = await storedPlan(pack);
  if (stored) {
    let { steps } = stored.plan;
    for (const [at, { status }] of steps.entries()) {
      if (status === "pending" || status === "in-progress") {
        ({ steps } = (await pack.updateStep({ step: at + 1, status: "completed" })).plan);
      }
    }
    emit({ type: "plan", steps });
  }
  await pack.updateTask({ nextActions: [] });
  // The pack would take a pass of the changed tests as proof.
  if (outcome === "unverified" && (await readProgress(pack))?.testCommand) {
    await pack.verifyTask();
    await pack.verifyTask({ status: "failed", summary: "The fix changed the tests that judge it." });
  }
  const unproven = outcome === "passed" && (await pack.status()).unproven;
  try {
    const accept = outcome === "accepted" ? "A reviewer judged the plan's criteria to be met." : undefined;
    for (const finding of (await pack.closeTask({ accept })).findings) emit({ type: "warning", ...finding });
  } catch (error) {
    if (!(error instanceof AgentpackError) || error.code !== "unverified") throw error;
    emit({ type: "warning", code: error.code, message: error.message, hint: error.hint });
  }
  if (!unproven) return ended;
  return { ...ended, outcome: "unverified", message: `${message} That does not verify the task: ${unproven}.` };
}
