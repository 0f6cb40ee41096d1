import type { Input } from "../../model/inputs/all.ts";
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
}

export const evidenceUseCases: UseCases<EvidenceMethods> = {
  addEvidence: async () => (await import("../../work/evidence/add.ts")).addEvidence,
  listEvidence: async () => (await import("../../work/evidence/records.ts")).listEvidence,
  run: async () => (await import("../../work/runs/run.ts")).run,
};
