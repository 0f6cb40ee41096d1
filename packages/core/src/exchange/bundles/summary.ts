import { inOrder } from "../../ledger/history.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import { applyToTask, emptyTask, type Task } from "../../model/folds/task.ts";
import type { Passport } from "../../model/passport.ts";
import type { FileChange } from "../../model/ports/workspace.ts";
import { type BundleFile, decodeBundle } from "./file.ts";
import { latest } from "./objects.ts";
import { BUNDLE_FORMAT } from "./schema.ts";

/** What a bundle holds. */
export interface BundleSummary {
  format: number;
  digest: string;
  /** In bytes. */
  size: number;
  taskId: string;
  /** As it would arrive. Its `worktree` is empty. */
  passport: Passport;
  /** How many events of each type. */
  events: Record<string, number>;
  /** The files that its source conclusions are about. */
  sources: string[];
  /** The ids of the chats that it carries. */
  chats: string[];
  /** Null for a bundle without changes. `commit` is null before a repository's first. */
  changes: { commit: string | null; files: FileChange[] } | null;
}

export const foldTask = (id: string, events: LedgerEvent[]): Task => inOrder(events).reduce(applyToTask, emptyTask(id));

/** What a summary needs of a task's events. */
export interface EventTally {
  task: Task;
  counts: Map<string, number>;
}

export const emptyTally = (id: string): EventTally => ({ task: emptyTask(id), counts: new Map() });

/** Takes in events that follow all before them. */
export function addToTally(tally: EventTally, events: LedgerEvent[]): void {
  tally.task = inOrder(events).reduce(applyToTask, tally.task);
  for (const { type } of events) tally.counts.set(type, (tally.counts.get(type) ?? 0) + 1);
}

/** `tally` holds the events that `bundle` lacks, if any. */
export function summarise({ bundle, digest, bytes }: BundleFile, tally = emptyTally(bundle.task)): BundleSummary {
  const { task, events, sources, changes, records = [], chats = [] } = bundle;
  addToTally(tally, events);
  const { counts } = tally;
  for (const { type } of records) counts.set(type, (counts.get(type) ?? 0) + 1);
  return {
    format: BUNDLE_FORMAT,
    digest,
    size: bytes.length,
    taskId: task,
    passport: tally.task.passport,
    events: Object.fromEntries(counts),
    sources: [...new Set(sources.map(({ path }) => String(path)))].sort(),
    chats: [...new Set(chats.map(({ chat }) => chat))],
    changes: changes && {
      commit: changes.commit,
      files: changes.files.map(({ path, base, versions }) => ({
        path,
        change: !latest(versions) ? "removed" : base ? "changed" : "added",
      })),
    },
  };
}

export const inspect = (bytes: Uint8Array): BundleSummary => summarise(decodeBundle(bytes));
