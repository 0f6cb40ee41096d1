import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { CheckpointDiff } from "./diff.ts";
import type { Checkpoint } from "./records.ts";

export interface CheckpointMethods {
  checkpoint(input: Input<"checkpoint">): Promise<{ checkpoint: Checkpoint }>;
  listCheckpoints(input?: Input<"listCheckpoints">): Promise<{ checkpoints: Checkpoint[] }>;
  diff(input?: Input<"diff">): Promise<CheckpointDiff>;
}

export const checkpointUseCases: UseCases<CheckpointMethods> = {
  checkpoint: async () => (await import("./create.ts")).createCheckpoint,
  listCheckpoints: async () => (await import("./records.ts")).listCheckpoints,
  diff: async () => (await import("./diff.ts")).diff,
};
