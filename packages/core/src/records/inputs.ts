import * as v from "valibot";
import { count, flag, maybeText, maybeTexts, text, writeInput } from "../input/fields.ts";

export const recordInputs = {
  recordDecision: writeInput({ text, files: maybeTexts, evidence: maybeTexts, supersedes: maybeText }),
  recordDeadEnd: writeInput({ text, reason: maybeText, files: maybeTexts }),
  note: writeInput({ text }),
  retract: writeInput({ id: text, reason: maybeText }),
  show: v.strictObject({ id: text }),
  /** A `limit` of 0 means everything. `all` covers every task. */
  replay: v.strictObject({ limit: v.optional(count), types: maybeTexts, all: flag }),
};
