import type { TaskDiff } from "../../exchange/reports/task-diff.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { CheckpointDiff } from "../../work/checkpoints/diff.ts";
import type { Dropped } from "../../work/checkpoints/drop.ts";
import type { Checkpoint } from "../../work/checkpoints/records.ts";
import type { Collection } from "../../work/checkpoints/retention/collect.ts";
import type { StorageReport } from "../../work/checkpoints/retention/report.ts";
import type { RestoreResult } from "../../work/restore/result.ts";
import type { UseCases } from "../use-case.ts";

export interface CheckpointMethods {
  checkpoint(input: Input<"checkpoint">): Promise<{ checkpoint: Checkpoint }>;
  listCheckpoints(input?: Input<"listCheckpoints">): Promise<{ checkpoints: Checkpoint[] }>;
  /** Withdraws a named checkpoint and frees its files. Without `write`, a preview. */
  dropCheckpoint(input: Input<"dropCheckpoint">): Promise<Dropped>;
  diff(input?: Input<"diff">): Promise<CheckpointDiff>;
  /** All of a task's own work, with the turn behind each hunk and the green that it bought. */
  taskDiff(input?: Input<"taskDiff">): Promise<TaskDiff>;
  restore(input: Input<"restore">): Promise<RestoreResult>;
  /** Counts and bytes, without contents. */
  storage(input?: Input<"storage">): Promise<StorageReport>;
  /** Shows what retention would remove from the snapshot store; with `write`, removes it. */
  collectStorage(input?: Input<"collectStorage">): Promise<Collection>;
}

export const checkpointUseCases: UseCases<CheckpointMethods> = {
  checkpoint: async () => (await import("../../resume/checkpoint.ts")).createCheckpoint,
  listCheckpoints: async () => (await import("../../work/checkpoints/records.ts")).listCheckpoints,
  dropCheckpoint: async () => (await import("../../work/checkpoints/drop.ts")).dropCheckpoint,
  diff: async () => (await import("../../work/checkpoints/diff.ts")).diff,
  taskDiff: async () => (await import("../../exchange/reports/task-diff.ts")).taskDiff,
  restore: async () => (await import("../../work/restore/restore.ts")).restore,
  storage: async () => (await import("../../work/checkpoints/retention/report.ts")).reportStorage,
  collectStorage: async () => (await import("../../work/checkpoints/retention/collect.ts")).collectStorage,
};
