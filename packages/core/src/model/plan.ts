import type { Finding } from "../base/error.ts";
import type { StepStatus } from "./events/plans.ts";
import type { Role } from "./passport.ts";

/** The name of a plan's export, at the top of the worktree. */
export const PLAN_FILE = "implementation_plan.md";

/** One step of a plan. */
export interface PlanStep {
  text: string;
  status: StepStatus;
  role: Role | null;
}

/** What a plan's author wrote. */
export interface PlanContent {
  goal: string;
  assumptions: string[];
  /** Files, folders and globs, relative to the worktree. They need not exist. */
  files: string[];
  steps: PlanStep[];
  risks: string[];
  validation: string[];
  /** Whatever else the author wrote. */
  notes: string[];
}

/** A task's plan, with the status of each step. */
export interface Plan extends PlanContent {
  id: string;
  task: string;
  createdAt: string;
  /** The `stale-plan` finding says why. */
  stale: boolean;
}

/** A plan after a change, and anything doubtful about it. */
export interface PlanResult {
  plan: Plan;
  findings: Finding[];
}

export const progressOf = (steps: PlanStep[]): string =>
  `${steps.filter(({ status }) => status === "completed").length} of ${steps.length} done`;
