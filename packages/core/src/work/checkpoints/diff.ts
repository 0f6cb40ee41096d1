import { AgentpackError } from "../../base/error.ts";
import { same } from "../../base/text/json.ts";
import type { Context } from "../../ledger/context.ts";
import { loadView } from "../../ledger/view.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { FileDiff } from "../../model/ports/workspace.ts";
import { withSafePatch } from "../sources/patch.ts";
import { loadTask, selectLedger } from "../tasks/select.ts";
import { captureState, snapshotOptions } from "./capture.ts";
import { resolveCheckpoint } from "./last-green.ts";
import { type Checkpoint, latestNamed, type TaskState } from "./records.ts";
import { uncompared } from "./uncompared.ts";

/** How files and task state differ from a checkpoint. */
export interface CheckpointDiff {
  from: string;
  /** Null for the worktree. */
  to: string | null;
  /** Patches are redacted. */
  files: FileDiff[];
  /** Files that may differ too, but that a snapshot skipped or git began or ceased to ignore. */
  notCompared: string[];
  /** The fields of the task's state that differ. */
  task: { field: string; from: TaskState[string]; to: TaskState[string] }[];
}

async function defaultStart(ctx: Context): Promise<Checkpoint> {
  const ledger = await selectLedger(ctx);
  const checkpoint = await latestNamed(ctx, ledger);
  if (checkpoint) return checkpoint;
  const message = `This worktree has no named checkpoint${ledger ? " for this task" : ""} to compare with.`;
  throw new AgentpackError("no-checkpoint", message, "Take one with `agentpack checkpoint -m <summary>`.");
}

/** "No files differ" would be a false answer where one side holds none. */
function snapshotOf({ id, snapshot }: Checkpoint): string {
  if (snapshot) return snapshot;
  const hint = `Pick another from \`agentpack checkpoint list\`, or see its task state with \`agentpack show ${id}\`.`;
  throw new AgentpackError("no-snapshot", `Checkpoint ${id} holds no files.`, hint);
}

function stateChanges(before: TaskState | null, after: TaskState | null): CheckpointDiff["task"] {
  if (!before || !after) return [];
  const fields = Object.keys({ ...before, ...after }).filter((field) => !same(before[field], after[field]));
  return fields.map((field) => ({ field, from: before[field] ?? null, to: after[field] ?? null }));
}

export async function diff(ctx: Context, input: Input<"diff">): Promise<CheckpointDiff> {
  const from = input.from ? await resolveCheckpoint(ctx, input.from) : await defaultStart(ctx);
  const to = input.to ? await resolveCheckpoint(ctx, input.to) : null;
  const options = { ...(await snapshotOptions(ctx)), patch: input.patch };
  const files = await ctx.workspace.snapshots.diff(snapshotOf(from), to && snapshotOf(to), options);
  const state = to
    ? to.state
    : await captureState(from.task, async (projection) => (await loadView(ctx, projection)).state);
  // An automatic task's name only follows its files.
  const derived = from.task && (await loadTask(ctx, from.task)).passport.automatic ? ["title", "objective"] : [];
  return {
    from: from.id,
    to: to?.id ?? null,
    files: files.map((file) => withSafePatch(ctx, file)),
    notCompared: await uncompared(ctx, from, to, files),
    task: stateChanges(from.state, state).filter(({ field }) => !derived.includes(field)),
  };
}
