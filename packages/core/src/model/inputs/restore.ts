import * as v from "valibot";
import { flag, maybeTexts, text, writeInput } from "../../base/input/fields.ts";

export const restoreInputs = {
  /** Previews, unless `write` is set. `checkpoint` is an id or `last-green`. */
  restore: writeInput({
    checkpoint: text,
    mode: v.optional(v.picklist(["files", "task", "both"])),
    paths: maybeTexts,
    all: flag,
    undo: flag,
    write: flag,
  }),
};
