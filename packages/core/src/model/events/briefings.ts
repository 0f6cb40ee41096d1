import * as v from "valibot";
import { maybeText, textOrNull } from "./fields.ts";

/** Points to a record, whose text stays in its own ledger. `task` is null for the repository's. */
const reference = { id: v.string(), task: textOrNull, type: v.string() };

export const briefingEvents = {
  briefing: v.object({
    query: v.string(),
    budget: v.number(),
    /** Best first. `stale` is set on what was stale already. */
    items: v.array(v.object({ ...reference, stale: v.optional(v.boolean()) })),
    omitted: v.number(),
  }),
  /** `target` is the briefing, and `use` is `consumed` or `cited`. */
  "briefing-use": v.object({
    target: v.string(),
    use: v.string(),
    items: v.array(v.object(reference)),
    purpose: maybeText,
  }),
};
