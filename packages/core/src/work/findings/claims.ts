import type { Finding } from "../../base/error.ts";
import { describeClaim, holds, type JudgedClaim } from "../claims/verdict.ts";

/** A recorded claim that the evidence does not bear out. A failure that nobody spoke of already has its check's line. */
export function claimFindings(claims: JudgedClaim[]): Finding[] {
  return claims
    .filter((claim) => claim.outcome && !holds(claim))
    .map((claim) => ({
      code: "unproven-claim",
      message: describeClaim(claim),
      hint: `Run the check with \`agentpack run\`, or withdraw it: \`agentpack claim ${claim.family} --retract\`.`,
    }));
}
