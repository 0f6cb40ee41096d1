import type { Input } from "../inputs.ts";
import type { Recorded } from "../records/write.ts";
import type { UseCases } from "../use-case.ts";
import type { SourceDiff } from "./changes.ts";
import type { RemovedSources } from "./remove.ts";
import type { SourceStatus } from "./status.ts";

export interface SourceMethods {
  recordSource(input: Input<"recordSource">): Promise<Recorded>;
  sourceStatus(input?: Input<"sourceStatus">): Promise<{ sources: SourceStatus[] }>;
  /** What changed in a file, or a folder's files, since each stale conclusion was recorded. */
  sourceDiff(input: Input<"sourceDiff">): Promise<{ diffs: SourceDiff[] }>;
  removeSource(input: Input<"removeSource">): Promise<RemovedSources>;
  pruneSources(input: Input<"pruneSources">): Promise<RemovedSources>;
}

export const sourceUseCases: UseCases<SourceMethods> = {
  recordSource: async () => (await import("./record.ts")).recordSource,
  sourceStatus: async () => (await import("./status.ts")).sourceStatus,
  sourceDiff: async () => (await import("./changes.ts")).sourceDiff,
  removeSource: async () => (await import("./remove.ts")).removeSource,
  pruneSources: async () => (await import("./remove.ts")).pruneSources,
};
