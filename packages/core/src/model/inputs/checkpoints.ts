import * as v from "valibot";
import { flag, maybeText, maybeTexts, text, writeInput } from "../../base/input/fields.ts";

export const checkpointInputs = {
  checkpoint: writeInput({ summary: text, status: maybeText, nextActions: maybeTexts, includeIgnored: flag }),
  listCheckpoints: v.strictObject({ all: flag }),
  dropCheckpoint: v.strictObject({ id: text, write: flag }),
  /** By default, the latest named checkpoint against the worktree. */
  diff: v.strictObject({ from: maybeText, to: maybeText, patch: flag }),
  /** With a `checkpoint`, only the work that led to it. */
  taskDiff: v.strictObject({ checkpoint: maybeText }),
  /** Previews, unless `write` is set. `checkpoint` is an id or `last-green`. */
  restore: writeInput({
    checkpoint: text,
    mode: v.optional(v.picklist(["files", "task", "both"])),
    paths: maybeTexts,
    all: flag,
    undo: flag,
    write: flag,
  }),
  storage: v.strictObject({}),
  collectStorage: v.strictObject({ write: flag }),
};
