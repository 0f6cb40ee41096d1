import type { Report } from "../handoff/report.ts";
import type { Input } from "../inputs.ts";
import type { Recorded } from "../records/write.ts";
import type { UseCases } from "../use-case.ts";
import type { ClaimAudit } from "./audit.ts";
import type { JudgedClaim } from "./verdict.ts";

export interface ClaimMethods {
  /** Records a claim and judges it at once. `claim` is null for a retraction. */
  claim(input: Input<"claim">): Promise<Recorded & { claim: JudgedClaim | null }>;
  listClaims(): Promise<{ claims: JudgedClaim[] }>;
  auditClaims(input?: Input<"auditClaims">): Promise<ClaimAudit>;
  /** The final handoff. With no current task, that of the task which this worktree closed last. */
  report(input?: Input<"report">): Promise<Report>;
}

export const claimUseCases: UseCases<ClaimMethods> = {
  claim: async () => (await import("./audit.ts")).claim,
  listClaims: async () => (await import("./audit.ts")).listClaims,
  auditClaims: async () => (await import("./audit.ts")).auditClaims,
  report: async () => (await import("../handoff/report.ts")).report,
};
