import * as v from "valibot";
import { flag } from "../input/fields.ts";

export const secretsInputs = {
  scanSecrets: v.strictObject({}),
  redactSecrets: v.strictObject({ write: flag }),
};
