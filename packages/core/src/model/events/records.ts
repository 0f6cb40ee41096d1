import * as v from "valibot";
import { maybeText, maybeTexts } from "./fields.ts";

/** The automatic task during which a record of the repository was made. */
const during = maybeText;

export const recordEvents = {
  decision: v.object({
    text: v.string(),
    reason: maybeText,
    files: maybeTexts,
    evidence: maybeTexts,
    supersedes: maybeText,
    during,
  }),
  "dead-end": v.object({
    text: v.string(),
    reason: v.nullish(v.string()),
    files: maybeTexts,
    /** The checkpoint that the attempt began from, and its diff's path in the pack. */
    since: maybeText,
    patch: maybeText,
    /** The lines that it added to each file, as `<hash>:<how often the file held it>` with spaces between. */
    added: v.optional(v.array(v.object({ path: v.string(), hash: v.string() }))),
    /** Nobody recorded it: hooks saw the edits fail this check, and saw them undone. */
    failed: maybeText,
    during,
  }),
  note: v.object({ text: v.string(), to: maybeText, during }),
  /** Where an engine's run stands. The latest of each `name` counts. */
  progress: v.object({ name: v.string(), data: v.record(v.string(), v.unknown()) }),
  /** With `forgotten`, the record's words are gone too, and no copy may bring them back. */
  retract: v.object({
    target: v.string(),
    reason: maybeText,
    forgotten: v.optional(v.boolean()),
    /** A checkpoint gives up its files too. */
    dropped: v.optional(v.boolean()),
  }),
};
