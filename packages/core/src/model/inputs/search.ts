import * as v from "valibot";
import { budget, count, flag, maybeText, maybeTexts, text, writeInput } from "../../base/input/fields.ts";

export const searchInputs = {
  /** A `limit` of 0 means every hit. `federated` also reads the packs under the registered roots. */
  search: v.strictObject({ query: text, types: maybeTexts, limit: v.optional(count), explain: flag, federated: flag }),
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
  /** `name` defaults to the name of the project's folder. */
  addRoot: writeInput({ dir: text, name: maybeText }),
  listRoots: v.strictObject({}),
  removeRoot: writeInput({ name: text }),
};
