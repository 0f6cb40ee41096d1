import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { PlanResult } from "./plan.ts";

export interface PlanMethods {
  /** Replaces the task's plan. */
  setPlan(input: Input<"setPlan">): Promise<PlanResult>;
  /** Fails with `no-plan` if the task has none. */
  plan(input?: Input<"plan">): Promise<PlanResult>;
  updateStep(input: Input<"updateStep">): Promise<PlanResult>;
  /** The plan as markdown that `setPlan` reads back. It writes no file. */
  exportPlan(input?: Input<"exportPlan">): Promise<PlanResult & { markdown: string }>;
}

export const planUseCases: UseCases<PlanMethods> = {
  setPlan: async () => (await import("./set.ts")).setPlan,
  plan: async () => (await import("./show.ts")).showPlan,
  updateStep: async () => (await import("./step.ts")).updateStep,
  exportPlan: async () => (await import("./export.ts")).exportPlan,
};
