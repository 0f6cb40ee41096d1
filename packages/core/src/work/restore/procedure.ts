import type { Context } from "../../ledger/context.ts";
import type { RestoreOptions, RestorePlan } from "../../model/ports/restorer.ts";
import { optionsToChange, snapshotOptions } from "../checkpoints/capture.ts";
import { type Checkpoint, checkpointsHere } from "../checkpoints/records.ts";
import { recordCheckpoint } from "../checkpoints/take.ts";
import { selectLedger } from "../tasks/select.ts";
import { halfDone } from "./half-done.ts";
import { notesOn } from "./notes.ts";
import type { RestoreResult } from "./result.ts";
import { applyState, planState } from "./state.ts";

interface RestoreRequest {
  /** Null leaves the files as they are. */
  files: Pick<RestoreOptions, "only" | "ignoredToo"> | null;
  state: boolean;
  /** The checkpoint is a safety checkpoint, and only what its restore changed goes back. */
  undo: boolean;
  write: boolean;
  tool: string;
}

const NO_SNAPSHOT = { id: null, fingerprint: null, skipped: [] };

/** An earlier restore may have brought back an older .gitignore. Running it again must not delete what that uncovered. */
async function savedSince(ctx: Context, checkpoint: Checkpoint): Promise<string[]> {
  const snapshots = new Set<string>();
  for (const ledger of new Set([checkpoint.task, await selectLedger(ctx)])) {
    for (const { kind, ts, snapshot } of await checkpointsHere(ctx, ledger)) {
      if (kind === "safety" && snapshot && ts >= checkpoint.createdAt) snapshots.add(snapshot);
    }
  }
  return [...snapshots];
}

async function planFiles(ctx: Context, checkpoint: Checkpoint, request: RestoreRequest): Promise<RestorePlan | null> {
  if (!request.files || !checkpoint.snapshot) return null;
  const options = {
    ...(await snapshotOptions(ctx)),
    ...request.files,
    ...(request.undo ? { undoes: checkpoint.id } : { ignoredIn: await savedSince(ctx, checkpoint) }),
  };
  return ctx.workspace.restorer.plan(checkpoint.snapshot, options);
}

/** Plans, saves, and applies. A caller that writes holds the restorer's lock. */
export async function carryOut(ctx: Context, checkpoint: Checkpoint, request: RestoreRequest): Promise<RestoreResult> {
  const { restorer, snapshots } = ctx.workspace;
  const task = request.state ? await planState(ctx, checkpoint, request.undo) : [];
  const plan = await planFiles(ctx, checkpoint, request);
  const { files = [], leftAlone = [] } = plan ?? {};
  const preview: RestoreResult = {
    checkpoint: checkpoint.id,
    written: false,
    files,
    leftAlone: leftAlone.map(({ path }) => path),
    reasons: Object.fromEntries(leftAlone.map(({ path, reason }) => [path, reason])),
    task,
    notes: await notesOn(ctx, checkpoint, { files: plan !== null, state: request.state }),
    safetyCheckpoint: null,
    undo: null,
  };
  if (!request.write) return preview;
  if (files.length + task.length === 0) {
    if (plan) await restorer.settle();
    return preview;
  }

  const options = await optionsToChange(ctx, new Set(files.map(({ path }) => path)));
  const snapshot =
    files.length > 0 ? await snapshots.take({ ...options, includeIgnored: plan?.includeIgnored }) : NO_SNAPSHOT;
  // It has to hold the state that is about to change, which may be another task's.
  const ledger = task.length > 0 ? checkpoint.task : await selectLedger(ctx);
  const summary = `Before restoring ${checkpoint.id}`;
  const safety = await recordCheckpoint(ctx, ledger, snapshot, { kind: "safety", summary, tool: request.tool });
  const mode = task.length === 0 ? "" : ` --mode ${files.length > 0 ? "both" : "task"}`;
  const undo = `agentpack restore ${safety.id} --undo${mode} --write`;
  if (plan && snapshot.id) {
    const saved = { checkpoint: safety.id, snapshot: snapshot.id, createdAt: safety.createdAt, undo };
    await restorer.apply(plan, saved, ctx.onProgress);
  }
  try {
    if (task.length > 0) await applyState(ctx, safety, task);
  } catch (error) {
    throw files.length > 0 ? halfDone("The files were restored, but not the task's state.", error, undo) : error;
  }
  if (plan) await restorer.settle();
  return { ...preview, written: true, safetyCheckpoint: safety.id, undo };
}
