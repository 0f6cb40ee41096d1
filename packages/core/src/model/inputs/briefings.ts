import * as v from "valibot";
import { budget, maybeText, maybeTexts, text, writeInput } from "../../base/input/fields.ts";

export const briefingInputs = {
  buildBriefing: writeInput({ query: text, budget: v.optional(budget) }),
  consumeBriefing: writeInput({
    briefing: text,
    ids: v.pipe(v.array(text), v.minLength(1, "needs at least one id")),
    purpose: maybeText,
  }),
  /** Without `ids`, all that were consumed. */
  citeBriefing: writeInput({ briefing: text, ids: maybeTexts }),
  /** Without `briefing`, all that the task built or used. */
  auditContext: v.strictObject({ briefing: maybeText }),
};
