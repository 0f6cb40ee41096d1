import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { redactFields } from "../../base/redaction/fields.ts";
import { parseJson } from "../../base/text/json.ts";
import type { Context } from "../../ledger/context.ts";
import { ledgerPath, readHistory, standing } from "../../ledger/history.ts";
import { findEvent } from "../../ledger/lookup.ts";
import { readOutline } from "../../ledger/outline.ts";
import { type EventOf, isEvent, type LedgerEvent } from "../../model/events/all.ts";
import { BASELINE } from "../../model/events/checkpoints.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { SkippedFile } from "../../model/ports/workspace.ts";
import { selectLedger } from "../tasks/select.ts";
import { heldSnapshots } from "./retention/held.ts";

/** The task's state at a checkpoint, or the repository's where there was no task. */
export type TaskState = Record<string, string | string[] | null>;

/** A snapshot of the files, with the task's state at that moment. */
export interface Checkpoint {
  id: string;
  task: string | null;
  /** The name of the worktree that took it; `.` is the main one. */
  worktree: string;
  parent: string | null;
  createdAt: string;
  kind: "named" | "auto" | "safety";
  tool: string | null;
  summary: string;
  status: string | null;
  git: { branch: string | null; head: string | null };
  snapshot: string | null;
  fingerprint: string | null;
  /** Retention has dropped its snapshot, so only its task state is left. */
  collected?: true;
  skipped: SkippedFile[];
  state: TaskState | null;
}

type CheckpointEvent = EventOf<"checkpoint">;

const detailsSchema = v.object({
  skipped: v.optional(v.array(v.object({ path: v.string(), reason: v.string() })), () => []),
  state: v.nullish(v.record(v.string(), v.nullable(v.union([v.string(), v.array(v.string())]))), null),
});

/** What a checkpoint of the older layout keeps in its folder alone. */
const olderSchema = v.object({
  status: v.nullish(v.string(), null),
  nextActions: v.nullish(v.array(v.string()), () => []),
  git: v.nullish(v.object({ branch: v.nullish(v.string(), null), head: v.nullish(v.string(), null) }), {}),
});

export const checkpointFolder = (ledger: LedgerId, event: { id: string; checkpointId?: string }): string =>
  ledgerPath(ledger, `checkpoints/${event.checkpointId ?? event.id}`);

export function checkpointOf(
  task: LedgerId,
  event: CheckpointEvent,
  details: Pick<Checkpoint, "skipped" | "state">,
): Checkpoint {
  return {
    id: event.checkpointId ?? event.id,
    task,
    worktree: event.worktree ?? ".",
    parent: event.parent ?? null,
    createdAt: event.ts,
    kind: event.kind ?? "named",
    tool: event.tool ?? null,
    summary: event.summary,
    status: event.status ?? null,
    git: { branch: event.branch ?? null, head: event.head ?? null },
    snapshot: event.snapshot ?? null,
    fingerprint: event.fingerprint ?? null,
    ...details,
  };
}

export async function readCheckpoint(ctx: Context, ledger: LedgerId, event: CheckpointEvent): Promise<Checkpoint> {
  const path = `${checkpointFolder(ledger, event)}/checkpoint.json`;
  const stored = async () => parseJson((await ctx.store.readFile(path)) ?? "", path);
  const value = event.details ?? (await stored().catch(() => null));
  const older = event.checkpointId && !event.snapshot ? v.safeParse(olderSchema, value) : null;
  if (older?.success) {
    const { git, status, nextActions } = redactFields(older.output, ctx.redact);
    return checkpointOf(ledger, { ...event, ...git }, { skipped: [], state: { currentStatus: status, nextActions } });
  }
  const details = v.safeParse(detailsSchema, value);
  if (details.success) return checkpointOf(ledger, event, details.output as Pick<Checkpoint, "skipped" | "state">);
  const hint = "Its files are unaffected, but its task state is unknown.";
  ctx.warn({ code: "damaged-checkpoint", message: `${ctx.store.location}/${path} is missing or damaged.`, hint });
  return checkpointOf(ledger, event, { skipped: [], state: null });
}

export const checkpointsIn = (events: LedgerEvent[]): CheckpointEvent[] =>
  events.filter((event) => isEvent(event, "checkpoint"));

export const isNamed = ({ kind = "named" }: CheckpointEvent): boolean => kind === "named";

/** The latest checkpoints of each kind that this worktree took for a task, oldest first. Another worktree's files are no default here. */
export async function checkpointsHere(ctx: Context, ledger: LedgerId): Promise<CheckpointEvent[]> {
  const { events } = await readOutline(ctx, ledger);
  return checkpointsIn(events).filter(({ worktree = "." }) => worktree === ctx.store.worktree);
}

/** The latest named checkpoint, or else the files as the task found them. */
export async function latestNamed(ctx: Context, ledger: LedgerId): Promise<Checkpoint | null> {
  const here = await checkpointsHere(ctx, ledger);
  const event = here.findLast(isNamed) ?? here.find(({ tool }) => tool === BASELINE);
  return event ? readCheckpoint(ctx, ledger, event) : null;
}

export async function findCheckpoint(ctx: Context, typed: string): Promise<Checkpoint> {
  const { event, ledger } = await findEvent(ctx, typed, "agentpack checkpoint list");
  if (isEvent(event, "checkpoint")) return readCheckpoint(ctx, ledger, event);
  const message = `${event.id} is of type ${event.type}, not checkpoint.`;
  throw new AgentpackError("no-checkpoint", message, "Take an id from `agentpack checkpoint list`.");
}

/** The named checkpoints of the task; with `all`, every checkpoint of every task. */
export async function listCheckpoints(
  ctx: Context,
  { all }: Input<"listCheckpoints">,
): Promise<{ checkpoints: Checkpoint[] }> {
  const ledgers = all ? [null, ...(await ctx.store.tasks()).sort()] : [await selectLedger(ctx)];
  const checkpoints: Checkpoint[] = [];
  for (const ledger of ledgers) {
    for (const event of checkpointsIn(standing((await readHistory(ctx, ledger)).events))) {
      if (all || isNamed(event)) checkpoints.push(await readCheckpoint(ctx, ledger, event));
    }
  }
  if (all) checkpoints.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  const isHeld = await heldSnapshots(ctx);
  for (const checkpoint of checkpoints)
    if (checkpoint.snapshot && !isHeld(checkpoint.snapshot)) checkpoint.collected = true;
  return { checkpoints };
}
