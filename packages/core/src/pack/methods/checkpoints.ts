import type { Input } from "../../model/inputs/all.ts";
import type { CheckpointDiff } from "../../work/checkpoints/diff.ts";
import type { Checkpoint } from "../../work/checkpoints/records.ts";
import type { UseCases } from "../use-case.ts";

export interface CheckpointMethods {
  checkpoint(input: Input<"checkpoint">): Promise<{ checkpoint: Checkpoint }>;
  listCheckpoints(input?: Input<"listCheckpoints">): Promise<{ checkpoints: Checkpoint[] }>;
  diff(input?: Input<"diff">): Promise<CheckpointDiff>;
}

export const checkpointUseCases: UseCases<CheckpointMethods> = {
  checkpoint: async () => (await import("../../resume/checkpoint.ts")).createCheckpoint,
  listCheckpoints: async () => (await import("../../work/checkpoints/records.ts")).listCheckpoints,
  diff: async () => (await import("../../work/checkpoints/diff.ts")).diff,
};
