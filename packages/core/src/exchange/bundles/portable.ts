import { derivedId } from "../../ledger/ids.ts";
import { isEvent, type LedgerEvent } from "../../model/events/all.ts";
import { isNamed } from "../../work/checkpoints/records.ts";

/** Which worktree holds a task is true of one machine only, and so is a checkpoint that is nothing but a snapshot. */
export const isLocal = (event: LedgerEvent): boolean =>
  ["task-held", "task-parked", "task-followed"].includes(event.type) ||
  (isEvent(event, "task-moved") && event.inferred === true) ||
  (isEvent(event, "checkpoint") && !isNamed(event));

/** An event without its links to one machine's worktrees, snapshots and other conclusions. Evidence from there was not seen live here. */
export function withoutLocalFields(event: LedgerEvent): LedgerEvent {
  const { id, seq, ts, type, worktree, snapshot, checkpoint, checkpointId, parent, beside, ...fields } = event;
  return { id, seq, ts, type, ...fields, ...(type === "evidence" && { origin: "imported" }) };
}

/** The field in which an event names its output or diff. */
export function attachmentOf(event: LedgerEvent): { field: "path" | "patch"; name: string } | null {
  if (isEvent(event, "evidence") && event.path) return { field: "path", name: event.path };
  return isEvent(event, "dead-end") && event.patch ? { field: "patch", name: event.patch } : null;
}

/** Named by its content, so that it never takes the place of another. */
export const attachmentName = async (field: "path" | "patch", text: string): Promise<string> =>
  `evidence/i-${await derivedId("attachment", text)}.${field === "patch" ? "patch" : "txt"}`;
