import type { Finding } from "../../base/error.ts";
import type { Passport } from "../../model/passport.ts";
import { isClosed } from "../../model/transitions.ts";
import type { Proof } from "../evidence/verification.ts";

/** A verdict of "passed" is someone's word, and the files may have moved on since. */
export function unprovenVerdict({ status, verification }: Passport, { gap, docsOnly }: Proof): Finding[] {
  if (isClosed(status) || verification.status !== "passed" || !gap || docsOnly) return [];
  const hint = "Run the check with `agentpack run -- <command>` before closing.";
  return [{ code: "unproven-verdict", message: `Verification says passed, but ${gap}.`, hint }];
}
