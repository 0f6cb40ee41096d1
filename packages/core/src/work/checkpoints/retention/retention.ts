import { standing } from "../../../ledger/history.ts";
import { sourcesProjection } from "../../../ledger/views/sources.ts";
import { type EventOf, isEvent, type LedgerEvent } from "../../../model/events/all.ts";
import { BASELINE } from "../../../model/events/checkpoints.ts";
import type { Sweep } from "../../../model/ports/storage.ts";
import { evidenceIn } from "../../evidence/records.ts";
import { lastGreenIn } from "../last-green.ts";
import { checkpointsIn } from "../records.ts";

export type KeepReason =
  "named" | "baseline" | "last" | "safety" | "last-green" | "source" | "record" | "fresh-evidence" | "pending";

/** What the ledgers say about snapshots. */
export interface Retention {
  /** Those that stay whatever the cap, each with the first reason found. */
  needed: Map<string, KeepReason>;
  /** Those of the newest automatic checkpoints, newest first. They stay while there is room. */
  recent: string[];
  /** The ids of the checkpoints that name each snapshot. */
  checkpoints: Map<string, string[]>;
  /** Standing evidence, with the snapshot that it needs for as long as it is fresh. */
  evidence: { event: EventOf<"evidence">; snapshot: string }[];
  inUse: Sweep<unknown>["inUse"];
}

export interface RetentionRules {
  now: Date;
  keepAuto: number;
  /** The worktrees that still exist. */
  worktrees: string[];
}

const SAFETY_MS = 30 * 24 * 3_600_000;
/** For this long after a task was closed, each of its turns can still be shown with its diff. */
const FINISHED_MS = 30 * 24 * 3_600_000;

/** Events with a rule of their own. Any other, such as one of a later release, keeps each snapshot that it names. */
const RULED = new Set(["checkpoint", "evidence", "source"]);

const worktreeOf = ({ worktree = "." }: { worktree?: string }) => worktree;

/** The ids of the checkpoints that have given up their files. */
export const droppedIn = (events: LedgerEvent[]): Set<string> =>
  new Set(events.flatMap((event) => (isEvent(event, "retract") && event.dropped ? event.target : [])));

export function retentionOf(ledgers: LedgerEvent[][], { now, keepAuto, worktrees }: RetentionRules): Retention {
  const needed = new Map<string, KeepReason>();
  const need = (snapshot: string | null | undefined, reason: KeepReason) => {
    if (snapshot && !needed.has(snapshot)) needed.set(snapshot, reason);
  };
  // A time that cannot be read is not old.
  const isOlder = (ts: string, ms: number) => now.getTime() - Date.parse(ts) > ms;
  const checkpoints = new Map<string, string[]>();
  const snapshots = new Map<string | undefined, string>();
  const dropped = droppedIn(ledgers.flat());
  for (const { id, checkpointId = id, kind = "named", snapshot, ts } of ledgers.flatMap(checkpointsIn)) {
    if (!snapshot || dropped.has(id)) continue;
    snapshots.set(id, snapshot).set(checkpointId, snapshot);
    const ids = checkpoints.get(snapshot) ?? [];
    ids.push(checkpointId);
    checkpoints.set(snapshot, ids);
    if (kind === "named") need(snapshot, "named");
    if (kind === "safety" && !isOlder(ts, SAFETY_MS)) need(snapshot, "safety");
  }

  const recent: EventOf<"checkpoint">[] = [];
  const evidence: Retention["evidence"] = [];
  for (const all of ledgers) {
    const events = standing(all);
    const saved = checkpointsIn(events).filter(({ snapshot }) => snapshot);
    need(saved.at(-1)?.snapshot, "last");
    const moved = events.findLast((event) => isEvent(event, "task-moved"));
    const closed = moved !== undefined && ["completed", "abandoned"].includes(moved.to);
    // Work that went on after the close counts from its last checkpoint.
    const expired = closed && [moved, ...saved.slice(-1)].every(({ ts }) => isOlder(ts, FINISHED_MS));
    // A task's whole change lies between the files as it found them and as it left them, each time.
    for (const bound of saved.filter(({ tool }, at) => tool === BASELINE || saved[at + 1]?.tool === BASELINE)) {
      if (!closed) need(bound.snapshot, "baseline");
      else if (keepAuto > 0) recent.push(bound);
    }
    for (const worktree of new Set(events.map(worktreeOf))) {
      const here = saved.filter((event) => worktreeOf(event) === worktree);
      if (worktrees.includes(worktree)) need(here.at(-1)?.snapshot, "last");
      need(snapshots.get(lastGreenIn(events, worktree)?.checkpoint), "last-green");
      const automatic = here.filter(({ kind }) => kind === "auto");
      for (const event of automatic.reverse().slice(0, expired ? 0 : keepAuto)) recent.push(event);
    }
    for (const event of evidenceIn(events)) {
      const snapshot = snapshots.get(event.checkpoint);
      if (snapshot) evidence.push({ event, snapshot });
    }
    const conclusions = all.reduce((state, event) => sourcesProjection.apply(state, event), sourcesProjection.empty());
    const current = new Set([...conclusions.values()].map(({ id }) => id));
    for (const event of events) {
      if (isEvent(event, "source") && current.has(event.id)) need(event.snapshot, "source");
      if (RULED.has(event.type)) continue;
      for (const [id] of JSON.stringify(event).matchAll(/(?<=")[0-9a-f]{40}(?=")/g)) need(id, "record");
    }
  }
  recent.sort((a, b) => Date.parse(b.ts) - Date.parse(a.ts));
  const byAge = ledgers.flatMap(checkpointsIn).sort((a, b) => Date.parse(a.ts) - Date.parse(b.ts));
  const latest = (field: "snapshot" | "fingerprint") =>
    worktrees.flatMap((name) => byAge.findLast((event) => event[field] && worktreeOf(event) === name)?.[field] ?? []);
  const inUse = { snapshots: latest("snapshot"), fingerprints: latest("fingerprint") };
  const stayIfRoom = [...new Set(recent.flatMap(({ snapshot }) => snapshot ?? []))];
  return { needed, recent: stayIfRoom, checkpoints, evidence, inUse };
}
