import type { Input } from "../inputs.ts";
import type { Recorded } from "../records/write.ts";
import type { UseCases } from "../use-case.ts";
import type { Evidence } from "./records.ts";
import type { RunOptions, RunResult } from "./run.ts";

export interface EvidenceMethods {
  /** Evidence on the caller's word. Its freshness is always unknown. */
  addEvidence(input: Input<"addEvidence">): Promise<Recorded>;
  listEvidence(input?: Input<"listEvidence">): Promise<{ evidence: Evidence[] }>;
  /** Runs a command, and binds its result to the worktree's content. A failing command does not throw. */
  run(input: Input<"run">, options?: RunOptions): Promise<RunResult>;
}

export const evidenceUseCases: UseCases<EvidenceMethods> = {
  addEvidence: async () => (await import("./add.ts")).addEvidence,
  listEvidence: async () => (await import("./records.ts")).listEvidence,
  run: async () => (await import("./run.ts")).run,
};
