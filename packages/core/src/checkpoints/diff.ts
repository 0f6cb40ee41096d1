import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import { loadView } from "../ledger/view.ts";
import { same } from "../passport/difference.ts";
import { selectLedger } from "../passport/select.ts";
import type { FileDiff } from "../ports/workspace.ts";
import { captureState, snapshotOptions } from "./capture.ts";
import { withSafePatch } from "./patch.ts";
import {
  type Checkpoint,
  checkpointsHere,
  findCheckpoint,
  isNamed,
  readCheckpoint,
  type TaskState,
} from "./records.ts";

export interface CheckpointDiff {
  from: string;
  /** Null for the worktree. */
  to: string | null;
  /** Patches are redacted. */
  files: FileDiff[];
  /** The fields of the task's state that differ. */
  task: { field: string; from: TaskState[string]; to: TaskState[string] }[];
}

async function latestNamed(ctx: Context): Promise<Checkpoint> {
  const ledger = await selectLedger(ctx);
  const event = (await checkpointsHere(ctx, ledger)).findLast(isNamed);
  if (event) return readCheckpoint(ctx, ledger, event);
  const message = `This worktree has no named checkpoint${ledger ? " for this task" : ""} to compare with.`;
  throw new AgentpackError("no-checkpoint", message, "Take one with `agentpack checkpoint -m <summary>`.");
}

function snapshotOf({ id, snapshot }: Checkpoint): string {
  if (snapshot) return snapshot;
  throw new AgentpackError(
    "no-snapshot",
    `Checkpoint ${id} holds no files.`,
    "Pick another from `agentpack checkpoint list`.",
  );
}

function stateChanges(before: TaskState | null, after: TaskState | null): CheckpointDiff["task"] {
  if (!before || !after) return [];
  const fields = Object.keys({ ...before, ...after }).filter((field) => !same(before[field], after[field]));
  return fields.map((field) => ({ field, from: before[field] ?? null, to: after[field] ?? null }));
}

export async function diff(ctx: Context, input: Input<"diff">): Promise<CheckpointDiff> {
  const from = input.from ? await findCheckpoint(ctx, input.from) : await latestNamed(ctx);
  const to = input.to ? await findCheckpoint(ctx, input.to) : null;
  const options = { ...(await snapshotOptions(ctx)), patch: input.patch };
  const files = await ctx.workspace.snapshots.diff(snapshotOf(from), to && snapshotOf(to), options);
  const state = to
    ? to.state
    : await captureState(from.task, async (projection) => (await loadView(ctx, projection)).state);
  return {
    from: from.id,
    to: to?.id ?? null,
    files: files.map((file) => withSafePatch(ctx, file)),
    task: stateChanges(from.state, state),
  };
}
