import * as v from "valibot";
import { maybeText, maybeTexts } from "../ledger/fields.ts";

export const recordEvents = {
  decision: v.object({ text: v.string(), files: maybeTexts, evidence: maybeTexts, supersedes: maybeText }),
  "dead-end": v.object({ text: v.string(), reason: v.nullish(v.string()), files: maybeTexts }),
  note: v.object({ text: v.string(), to: maybeText }),
  retract: v.object({ target: v.string(), reason: maybeText }),
};
