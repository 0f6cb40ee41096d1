import * as v from "valibot";
import { flag, maybeText, maybeTexts, text, writeInput } from "../../base/input/fields.ts";
import { LANE_STATUSES, RISKS, ROLES, TASK_STATUSES } from "../passport.ts";

const brief = {
  objective: maybeText,
  constraints: maybeTexts,
  writeScope: maybeTexts,
  nextActions: maybeTexts,
  risk: v.optional(v.picklist(RISKS)),
  tags: maybeTexts,
};

export const passportInputs = {
  /**
   * `worktree` starts it in a new sibling worktree, and `parked` in none, so that the current task stays.
   * `fromState` takes the repository's goal, status and next actions.
   */
  startTask: writeInput({ title: maybeText, ...brief, worktree: flag, parked: flag, fromState: flag }),
  /** `nextActions` replaces; the other lists append. Each of `remove` is `<field>=<value>`. */
  updateTask: writeInput({ ...brief, remove: maybeTexts }),
  listTasks: v.strictObject({
    status: v.optional(v.array(v.picklist(TASK_STATUSES))),
    open: flag,
    scope: maybeText,
    query: maybeText,
  }),
  passport: v.strictObject({ id: maybeText }),
  /** `worktree` takes it up in a new sibling worktree, and leaves this one as it is. */
  switchTask: writeInput({ id: text, worktree: flag }),
  reopenTask: writeInput({ id: text }),
  parkTask: writeInput({}),
  blockTask: writeInput({ reason: text }),
  unblockTask: writeInput({}),
  abandonTask: writeInput({ id: maybeText, reason: maybeText }),
  verifyTask: writeInput({
    status: v.optional(v.picklist(["passed", "failed"])),
    evidence: maybeTexts,
    summary: maybeText,
  }),
  setRole: writeInput({ role: v.picklist(ROLES), status: v.optional(v.picklist(LANE_STATUSES)), summary: maybeText }),
  auditTask: v.strictObject({}),
  gate: v.strictObject({ files: maybeTexts, staged: flag }),
  closeTask: writeInput({ accept: maybeText }),
};
