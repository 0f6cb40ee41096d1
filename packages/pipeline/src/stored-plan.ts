import { AgentpackError, type Pack, type PlanResult } from "@agentpack/core";

/** Null for a task that has no plan. */
export const storedPlan = (pack: Pack): Promise<PlanResult | null> =>
  pack.plan().catch((error: unknown) => {
    if (error instanceof AgentpackError && error.code === "no-plan") return null;
    throw error;
  });
