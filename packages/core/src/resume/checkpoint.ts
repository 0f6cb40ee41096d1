import { AgentpackError } from "../base/error.ts";
import type { Context } from "../ledger/context.ts";
import { firstAttempt } from "../ledger/write.ts";
import type { EventOf } from "../model/events/all.ts";
import type { Input } from "../model/inputs/all.ts";
import { snapshotOptions } from "../work/checkpoints/capture.ts";
import { type Checkpoint, checkpointFolder, readCheckpoint } from "../work/checkpoints/records.ts";
import { holdCap } from "../work/checkpoints/retention/cap.ts";
import { recordCheckpoint } from "../work/checkpoints/take.ts";
import { refuseClosed, selectTask } from "../work/tasks/select.ts";
import { follow } from "../work/tasks/whereabouts.ts";
import { resume } from "./resume.ts";

/** A sandbox that cannot write snapshots can often still record, and the task's state is worth keeping. */
function withoutFiles(ctx: Context, error: unknown): { id: null; fingerprint: null; skipped: []; scan?: undefined } {
  if (!(error instanceof AgentpackError) || error.code !== "read-only") throw error;
  ctx.warn({ code: "no-snapshot", message: `This checkpoint holds no files. ${error.message}`, hint: error.hint });
  return { id: null, fingerprint: null, skipped: [] };
}

export async function createCheckpoint(ctx: Context, input: Input<"checkpoint">): Promise<{ checkpoint: Checkpoint }> {
  const task = await selectTask(ctx);
  const ledger = task?.passport.id ?? null;
  const operation = { name: "checkpoint", ledger, key: input.key };
  const first = await firstAttempt(ctx, operation);
  if (first) return { checkpoint: await readCheckpoint(ctx, ledger, first as EventOf<"checkpoint">) };
  if (task) refuseClosed(task);
  if (task) await follow(ctx, task);

  const { includeIgnored, ...request } = input;
  const options = await snapshotOptions(ctx);
  const snapshot = await ctx.workspace.snapshots
    .take(includeIgnored ? { ...options, includeIgnored, secret: undefined } : options)
    .catch((error) => withoutFiles(ctx, error));
  const checkpoint = await recordCheckpoint(ctx, ledger, snapshot, { ...request, kind: "named", tool: "checkpoint" });
  // The snapshot says what the files are, so the worktree is not walked again, by us or by git.
  const { files, repository } = ctx.workspace;
  const state = async () => ({
    available: Boolean(checkpoint.git.head ?? checkpoint.git.branch),
    ...checkpoint.git,
    changes: null,
  });
  const scan = async () => snapshot.scan ?? files.scan();
  const workspace = { ...ctx.workspace, files: { ...files, scan }, repository: { ...repository, state } };
  // The checkpoint is saved, and must not look failed for want of this convenience.
  const then = await resume({ ...ctx, workspace, task: ledger ?? undefined, withoutChats: true }, {}).catch(() => null);
  if (then) await ctx.store.writeView(`${checkpointFolder(ledger, checkpoint)}/resume.md`, then.markdown);
  await holdCap(ctx);
  return { checkpoint };
}
