import type { Finding } from "../../base/error.ts";
import type { LeftAlone, RestoredFile } from "../../model/ports/restorer.ts";
import type { CheckpointDiff } from "../checkpoints/diff.ts";

/** What a restore did, or in a preview would do. */
export interface RestoreResult {
  checkpoint: string;
  /** False for a preview, and when nothing differed. */
  written: boolean;
  files: RestoredFile[];
  leftAlone: string[];
  /** Why, for each path in `leftAlone`. */
  reasons: Record<string, LeftAlone["reason"]>;
  /** The fields of the task's state that change. */
  task: CheckpointDiff["task"];
  /** What to know first, such as that HEAD has moved. */
  notes: Finding[];
  safetyCheckpoint: string | null;
  /** The command that takes back this restore and nothing else. */
  undo: string | null;
}
