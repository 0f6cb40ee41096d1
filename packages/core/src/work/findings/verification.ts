import type { Finding } from "../../base/error.ts";
import type { Passport } from "../../model/passport.ts";
import { isClosed } from "../../model/transitions.ts";
import { boughtFinding } from "../verdict/bought.ts";
import type { Proof } from "../verdict/proof.ts";
import type { FamilyVerdict } from "../verdict/verdict.ts";

export const boughtFindings = (verdicts: FamilyVerdict[]): Finding[] =>
  verdicts.flatMap(({ bought }) => bought.map(({ message }) => boughtFinding(message)));

/** A verdict of "passed" is someone's word, and the files may have moved on since. */
export function unprovenVerdict({ status, verification }: Passport, { gap }: Proof): Finding[] {
  if (isClosed(status) || verification.status !== "passed" || !gap) return [];
  const hint = "Run the check with `agentpack run -- <command>` before closing.";
  return [{ code: "unproven-verdict", message: `Verification says passed, but ${gap}.`, hint }];
}
