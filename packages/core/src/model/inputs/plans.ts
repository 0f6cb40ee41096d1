import * as v from "valibot";
import { maybeText, writeInput } from "../../base/input/fields.ts";
import { STEP_STATUSES } from "../events/plans.ts";
import { ROLES } from "../passport.ts";

export const planInputs = {
  /**
   * `plan` is an object, or the text of JSON or markdown; `source` is what errors call that text.
   * `path` names a file in the worktree to read in its place.
   */
  setPlan: writeInput({ plan: v.optional(v.unknown()), source: maybeText, path: maybeText }),
  plan: v.strictObject({}),
  updateStep: writeInput({
    step: v.pipe(v.number(), v.integer("must be a whole number"), v.minValue(1, "counts from 1")),
    status: v.optional(v.picklist(STEP_STATUSES)),
    assign: v.optional(v.picklist([...ROLES, "none"])),
  }),
  exportPlan: v.strictObject({}),
};
