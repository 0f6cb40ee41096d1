import * as v from "valibot";
import { flag, maybeText, maybeTexts, text, writeInput } from "../input/fields.ts";
import { RISKS, TASK_STATUSES } from "./schema.ts";

const brief = {
  objective: maybeText,
  constraints: maybeTexts,
  writeScope: maybeTexts,
  nextActions: maybeTexts,
  risk: v.optional(v.picklist(RISKS)),
  tags: maybeTexts,
};

export const passportInputs = {
  startTask: writeInput({ title: text, ...brief }),
  /** `nextActions` replaces; the other lists append. Each of `remove` is `<field>=<value>`. */
  updateTask: writeInput({ ...brief, remove: maybeTexts }),
  listTasks: v.strictObject({
    status: v.optional(v.array(v.picklist(TASK_STATUSES))),
    open: flag,
    scope: maybeText,
    query: maybeText,
  }),
  passport: v.strictObject({ id: maybeText }),
  closeTask: writeInput({ accept: maybeText }),
};
