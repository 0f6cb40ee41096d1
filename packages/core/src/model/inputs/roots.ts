import * as v from "valibot";
import { maybeText, text, writeInput } from "../../base/input/fields.ts";

export const rootInputs = {
  /** `name` defaults to the name of the project's folder. */
  addRoot: writeInput({ dir: text, name: maybeText }),
  listRoots: v.strictObject({}),
  removeRoot: writeInput({ name: text }),
};
