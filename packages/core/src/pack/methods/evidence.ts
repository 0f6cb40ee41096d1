import type { Report } from "../../exchange/reports/report.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { ClaimAudit } from "../../work/claims/audit.ts";
import type { JudgedClaim } from "../../work/claims/verdict.ts";
import type { Evidence } from "../../work/evidence/records.ts";
import type { Recorded } from "../../work/records/write.ts";
import type { RunOptions, RunResult } from "../../work/runs/run.ts";
import type { UseCases } from "../use-case.ts";

export interface EvidenceMethods {
  /** Evidence on the caller's word. Its freshness is always unknown. */
  addEvidence(input: Input<"addEvidence">): Promise<Recorded>;
  listEvidence(input?: Input<"listEvidence">): Promise<{ evidence: Evidence[] }>;
  /** Runs a command, and binds its result to the worktree's content. A failing command does not throw. */
  run(input: Input<"run">, options?: RunOptions): Promise<RunResult>;
  /** Records a claim and judges it at once. `claim` is null for a retraction. */
  claim(input: Input<"claim">): Promise<Recorded & { claim: JudgedClaim | null }>;
  listClaims(): Promise<{ claims: JudgedClaim[] }>;
  auditClaims(input?: Input<"auditClaims">): Promise<ClaimAudit>;
  /** The final handoff. With no current task, that of the branch's latest task. */
  report(input?: Input<"report">): Promise<Report>;
  /** The task that `report` is about, without the work of a report. Null for work outside any task. */
  reportedTask(): Promise<{ id: string | null }>;
}

export const evidenceUseCases: UseCases<EvidenceMethods> = {
  addEvidence: async () => (await import("../../work/evidence/add.ts")).addEvidence,
  listEvidence: async () => (await import("../../work/evidence/records.ts")).listEvidence,
  run: async () => (await import("../../work/runs/run.ts")).run,
  claim: async () => (await import("../../work/claims/audit.ts")).claim,
  listClaims: async () => (await import("../../work/claims/audit.ts")).listClaims,
  auditClaims: async () => (await import("../../work/claims/audit.ts")).auditClaims,
  report: async () => (await import("../../exchange/reports/report.ts")).report,
  reportedTask: async () => (await import("../../exchange/reports/reported-task.ts")).reportedTask,
};
