import type { RecordedDeadEnd } from "../dead-ends/record.ts";
import type { Input } from "../inputs.ts";
import type { UseCases } from "../use-case.ts";
import type { ReplayedEvent, ShownRecord } from "./read.ts";
import { note, type Recorded, recordDecision, retract } from "./write.ts";

export interface RecordMethods {
  recordDecision(input: Input<"recordDecision">): Promise<Recorded>;
  recordDeadEnd(input: Input<"recordDeadEnd">): Promise<RecordedDeadEnd>;
  note(input: Input<"note">): Promise<Recorded>;
  retract(input: Input<"retract">): Promise<Recorded>;
  show(input: Input<"show">): Promise<ShownRecord>;
  /** Oldest first. `total` counts the events that matched before the limit. */
  replay(input?: Input<"replay">): Promise<{ events: ReplayedEvent[]; total: number }>;
}

export const recordUseCases: UseCases<RecordMethods> = {
  recordDecision: async () => recordDecision,
  recordDeadEnd: async () => (await import("../dead-ends/record.ts")).recordDeadEnd,
  note: async () => note,
  retract: async () => retract,
  show: async () => (await import("./read.ts")).show,
  replay: async () => (await import("./read.ts")).replay,
};
