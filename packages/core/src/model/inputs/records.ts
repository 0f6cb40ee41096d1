import * as v from "valibot";
import { count, flag, maybeText, maybeTexts, text, writeInput } from "../../base/input/fields.ts";
import { ROLES } from "../passport.ts";

export const recordInputs = {
  recordDecision: writeInput({
    text,
    reason: maybeText,
    files: maybeTexts,
    evidence: maybeTexts,
    supersedes: maybeText,
  }),
  /** Keeps the diff since the last named checkpoint, or `since`. `revert` also takes it back. */
  recordDeadEnd: writeInput({ text, reason: maybeText, files: maybeTexts, since: maybeText, revert: flag }),
  /** `to` puts it in that role's resume, until it is retracted or the lane is done. */
  note: writeInput({ text, to: v.optional(v.picklist(ROLES)) }),
  retract: writeInput({ id: text, reason: maybeText }),
  /** `data` is plain JSON of at most 64 KiB. */
  saveProgress: writeInput({ name: text, data: v.record(v.string(), v.unknown()) }),
  progress: v.strictObject({ name: text }),
  show: v.strictObject({ id: text }),
  /** A `limit` of 0 means everything. `all` covers every task. */
  replay: v.strictObject({ limit: v.optional(count), types: maybeTexts, all: flag }),
};
