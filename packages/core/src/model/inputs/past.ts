import * as v from "valibot";
import { count, maybeText, text } from "../../base/input/fields.ts";

const time = v.optional(
  v.pipe(
    text,
    v.check((given) => /^\d{4}-/.test(given) && !Number.isNaN(Date.parse(given)), "must be an ISO time"),
  ),
);

export const pastInputs = {
  /** `file` may be a folder. A `limit` of 0 means every turn. */
  log: v.strictObject({ since: time, until: time, file: maybeText, chat: maybeText, limit: v.optional(count) }),
  /** A path, which may end in `:12` or `:12-20`. */
  why: v.strictObject({ file: text }),
  whyChanged: v.strictObject({
    files: v.array(v.object({ path: text, from: maybeText, patch: v.optional(v.string()) })),
  }),
};
