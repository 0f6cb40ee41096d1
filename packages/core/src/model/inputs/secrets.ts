import * as v from "valibot";
import { flag } from "../../base/input/fields.ts";

export const secretsInputs = {
  scanSecrets: v.strictObject({}),
  redactSecrets: v.strictObject({ write: flag }),
};
