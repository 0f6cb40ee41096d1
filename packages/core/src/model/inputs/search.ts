import * as v from "valibot";
import { count, flag, maybeTexts, text } from "../../base/input/fields.ts";

export const searchInputs = {
  /** A `limit` of 0 means every hit. `federated` also reads the packs under the registered roots. */
  search: v.strictObject({ query: text, types: maybeTexts, limit: v.optional(count), explain: flag, federated: flag }),
};
