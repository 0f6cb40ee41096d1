import type { JudgedClaim } from "@agentpack/core";
import { describeClaim } from "@agentpack/core/internal";
import { paint } from "../terminal/colour.ts";

const COLOURS = { supported: "green", acknowledged: "green", contradicted: "red", unreviewed: "red" } as const;

export function claimLine(claim: JudgedClaim): string {
  return paint(
    claim.verdict in COLOURS ? COLOURS[claim.verdict as keyof typeof COLOURS] : "yellow",
    describeClaim(claim),
  );
}
