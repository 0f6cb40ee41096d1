import * as v from "valibot";
import { flag } from "../../base/input/fields.ts";

export const storageInputs = {
  storage: v.strictObject({}),
  collectStorage: v.strictObject({ write: flag }),
};
