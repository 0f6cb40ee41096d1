import type { Report } from "../../exchange/reports/report.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { ClaimAudit } from "../../work/claims/audit.ts";
import type { JudgedClaim } from "../../work/claims/verdict.ts";
import type { Recorded } from "../../work/records/write.ts";
import type { UseCases } from "../use-case.ts";

export interface ClaimMethods {
  /** Records a claim and judges it at once. `claim` is null for a retraction. */
  claim(input: Input<"claim">): Promise<Recorded & { claim: JudgedClaim | null }>;
  listClaims(): Promise<{ claims: JudgedClaim[] }>;
  auditClaims(input?: Input<"auditClaims">): Promise<ClaimAudit>;
  /** The final handoff. With no current task, that of the branch's latest task. */
  report(input?: Input<"report">): Promise<Report>;
}

export const claimUseCases: UseCases<ClaimMethods> = {
  claim: async () => (await import("../../work/claims/audit.ts")).claim,
  listClaims: async () => (await import("../../work/claims/audit.ts")).listClaims,
  auditClaims: async () => (await import("../../work/claims/audit.ts")).auditClaims,
  report: async () => (await import("../../exchange/reports/report.ts")).report,
};
