import type { Tool } from "../tool.ts";
import { checkpoint, diff } from "./checkpoints.ts";
import { claim } from "./claim.ts";
import { recall } from "./recall.ts";
import { attachEvidence, note, recordDeadEnd, recordDecision, replay } from "./records.ts";
import { loadContext, resume } from "./resume.ts";
import { recordSource, sourceStatus } from "./sources.ts";
import { task } from "./task.ts";

export const tools: Record<string, Tool> = {
  load_context: loadContext,
  resume,
  record_decision: recordDecision,
  record_dead_end: recordDeadEnd,
  attach_evidence: attachEvidence,
  record_source: recordSource,
  source_status: sourceStatus,
  checkpoint,
  diff,
  replay,
  task,
  claim,
  recall,
  note,
};
