import * as v from "valibot";
import { ROLES } from "../passport.ts";
import { maybeText, maybeTexts } from "./fields.ts";

export const STEP_STATUSES = ["pending", "in-progress", "completed", "failed"] as const;
export type StepStatus = (typeof STEP_STATUSES)[number];

const status = v.optional(v.picklist(STEP_STATUSES));
const role = v.nullish(v.picklist(ROLES));

export const planEvents = {
  /** Replaces the task's plan. */
  "plan-set": v.object({
    goal: v.string(),
    assumptions: maybeTexts,
    files: maybeTexts,
    steps: v.array(v.object({ text: v.string(), status, role })),
    risks: maybeTexts,
    validation: maybeTexts,
    notes: maybeTexts,
    /** The task's objective at the time. */
    objective: v.object({ hash: v.string() }),
    /** Those of `files` that were a single file, or did not exist (null). These can be compared in any clone. */
    baseline: v.optional(v.array(v.object({ path: v.string(), textHash: v.nullable(v.string()) }))),
    /** The worktree's content, for folders and globs. */
    fingerprint: maybeText,
  }),
  /** Changes one step, counted from 1, of the plan that the event `target` set. */
  "plan-step": v.object({
    target: v.string(),
    step: v.number(),
    status,
    /** Null takes the step away from its role. */
    assign: role,
    /** On the event that begins the work: the plan's files that had changed by then, or could not be compared. */
    changed: maybeTexts,
    uncompared: maybeTexts,
  }),
};
