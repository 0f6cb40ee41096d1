import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import type { EventOf } from "../ledger/events.ts";
import { firstAttempt, write } from "../ledger/write.ts";
import { refuseClosed, selectTask } from "../passport/select.ts";
import { resume } from "../resume/resume.ts";
import { captureState, snapshotOptions } from "./capture.ts";
import { type Checkpoint, checkpointFolder, checkpointOf, checkpointsHere, readCheckpoint } from "./records.ts";

/** A sandbox that cannot write snapshots can often still record, and the task's state is worth keeping. */
function withoutFiles(ctx: Context, error: unknown): { id: null; fingerprint: null; skipped: [] } {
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

  const { summary, status, nextActions } = input;
  const git = await ctx.workspace.repository.head();
  const snapshot = await ctx.workspace.snapshots
    .take(await snapshotOptions(ctx, input.includeIgnored))
    .catch((error) => withoutFiles(ctx, error));
  // Read ahead, so that under the lock only the newest events are left to read.
  await checkpointsHere(ctx, ledger);
  const event = await write(ctx, operation, async (writer) => {
    const parent = (await checkpointsHere(ctx, ledger)).at(-1)?.id ?? null;
    const state = await captureState(ledger, writer.load);
    if (nextActions) state.nextActions = nextActions;
    if (status && !ledger) state.currentStatus = status;
    const files = { snapshot: snapshot.id, fingerprint: snapshot.fingerprint };
    const fields = { summary, tool: ctx.client ?? "checkpoint", status, nextActions, parent, ...files, ...git };
    const added = await writer.add(ledger, { type: "checkpoint", ...fields }, writer.id);
    const checkpoint = checkpointOf(ledger, added as EventOf<"checkpoint">, { skipped: snapshot.skipped, state });
    writer.file(`${checkpointFolder(ledger, added)}/checkpoint.json`, checkpoint);
    return added;
  });
  // The checkpoint is saved, and must not look failed for want of this convenience.
  const then = await resume({ ...ctx, task: ledger ?? undefined }, {}).catch(() => null);
  if (then) await ctx.store.writeView(`${checkpointFolder(ledger, event)}/resume.md`, then.markdown);
  return { checkpoint: await readCheckpoint(ctx, ledger, event as EventOf<"checkpoint">) };
}
