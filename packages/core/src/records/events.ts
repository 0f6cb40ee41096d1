import * as v from "valibot";
import { maybeText, maybeTexts } from "../ledger/fields.ts";

export const recordEvents = {
  decision: v.object({ text: v.string(), files: maybeTexts, evidence: maybeTexts, supersedes: maybeText }),
  "dead-end": v.object({
    text: v.string(),
    reason: v.nullish(v.string()),
    files: maybeTexts,
    /** The checkpoint that the attempt began from, and its diff's path in the pack. */
    since: maybeText,
    patch: maybeText,
    /** The lines that it added to each file, as `<hash>:<how often the file held it>` with spaces between. */
    added: v.optional(v.array(v.object({ path: v.string(), hash: v.string() }))),
  }),
  note: v.object({ text: v.string(), to: maybeText }),
  /** Where an engine's run stands. The latest of each `name` counts. */
  progress: v.object({ name: v.string(), data: v.record(v.string(), v.unknown()) }),
  retract: v.object({ target: v.string(), reason: maybeText }),
};
