import type { Input } from "../../model/inputs/all.ts";
import type { Recorded } from "../../work/records/write.ts";
import type { SourceDiff } from "../../work/sources/changes.ts";
import type { RemovedSources } from "../../work/sources/remove.ts";
import type { SourceStatus } from "../../work/sources/status.ts";
import type { UseCases } from "../use-case.ts";

export interface SourceMethods {
  recordSource(input: Input<"recordSource">): Promise<Recorded>;
  sourceStatus(input?: Input<"sourceStatus">): Promise<{ sources: SourceStatus[] }>;
  /** What changed in a file, or a folder's files, since each stale conclusion was recorded. */
  sourceDiff(input: Input<"sourceDiff">): Promise<{ diffs: SourceDiff[] }>;
  removeSource(input: Input<"removeSource">): Promise<RemovedSources>;
  pruneSources(input: Input<"pruneSources">): Promise<RemovedSources>;
}

export const sourceUseCases: UseCases<SourceMethods> = {
  recordSource: async () => (await import("../../work/sources/record.ts")).recordSource,
  sourceStatus: async () => (await import("../../work/sources/status.ts")).sourceStatus,
  sourceDiff: async () => (await import("../../work/sources/changes.ts")).sourceDiff,
  removeSource: async () => (await import("../../work/sources/remove.ts")).removeSource,
  pruneSources: async () => (await import("../../work/sources/remove.ts")).pruneSources,
};
