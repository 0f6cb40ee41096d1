import type { Input } from "../../model/inputs/all.ts";
import type { RecordedDeadEnd } from "../../work/dead-ends/record.ts";
import { note, type Recorded, recordDecision, retract } from "../../work/records/write.ts";
import type { ReplayedEvent, ReplayOptions } from "../../work/search/replay.ts";
import type { ShownRecord } from "../../work/search/show.ts";
import type { UseCases } from "../use-case.ts";

export interface RecordMethods {
  recordDecision(input: Input<"recordDecision">): Promise<Recorded>;
  recordDeadEnd(input: Input<"recordDeadEnd">): Promise<RecordedDeadEnd>;
  note(input: Input<"note">): Promise<Recorded>;
  retract(input: Input<"retract">): Promise<Recorded>;
  /** Keeps where a program's own run on the task stands. It is redacted, travels in bundles, and is in no resume. */
  saveProgress(input: Input<"saveProgress">): Promise<Recorded>;
  /** What was last saved under this name, or null. */
  progress(input: Input<"progress">): Promise<{ data: Record<string, unknown> | null }>;
  show(input: Input<"show">): Promise<ShownRecord>;
  /** Oldest first. `total` counts the events that matched before the limit. */
  replay(input?: Input<"replay">, options?: ReplayOptions): Promise<{ events: ReplayedEvent[]; total: number }>;
}

export const recordUseCases: UseCases<RecordMethods> = {
  recordDecision: async () => recordDecision,
  recordDeadEnd: async () => (await import("../../work/dead-ends/record.ts")).recordDeadEnd,
  note: async () => note,
  retract: async () => retract,
  saveProgress: async () => (await import("../../work/records/progress.ts")).saveProgress,
  progress: async () => (await import("../../work/records/progress.ts")).readProgress,
  show: async () => (await import("../../work/search/show.ts")).show,
  replay: async () => (await import("../../work/search/replay.ts")).replay,
};
