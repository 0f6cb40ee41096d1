import * as v from "valibot";
import { anyText, flag, maybeText, text, writeInput } from "../../base/input/fields.ts";

export const sourceInputs = {
  /** `lines` is `<from>-<to>`, and may also end the path: `src/a.ts:10-40`. */
  recordSource: writeInput({ path: text, summary: text, snippet: v.optional(anyText), lines: maybeText }),
  sourceStatus: v.strictObject({ changed: flag, missing: flag, path: maybeText }),
  sourceDiff: v.strictObject({ path: text }),
  /** Without lines, all conclusions about the file. */
  removeSource: writeInput({ path: text, lines: maybeText }),
  pruneSources: writeInput({ missing: flag }),
};
