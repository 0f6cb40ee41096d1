import type { Context } from "../../ledger/context.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { write } from "../../ledger/write.ts";
import type { EventOf } from "../../model/events/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { SkippedFile } from "../../model/ports/workspace.ts";
import { captureState } from "./capture.ts";
import { type Checkpoint, checkpointFolder, checkpointOf, checkpointsHere, readCheckpoint } from "./records.ts";

const MAX_INLINE = 2000;

export interface CheckpointRequest extends Pick<Checkpoint, "kind" | "summary"> {
  /** The command or client tool that causes it. */
  tool: string;
  status?: string;
  nextActions?: string[];
  key?: string;
}

/** Records a snapshot that has been taken, with the task's state and the git position of this moment. */
export async function recordCheckpoint(
  ctx: Context,
  ledger: LedgerId,
  snapshot: { id: string | null; fingerprint: string | null; skipped: SkippedFile[] },
  { key, ...request }: CheckpointRequest,
): Promise<Checkpoint> {
  const git = await ctx.workspace.repository.head();
  // Read ahead, so that under the lock only the outline's newest events are left to read.
  await checkpointsHere(ctx, ledger);
  const event = await write(ctx, { name: "checkpoint", ledger, key }, async (writer) => {
    const parent = (await checkpointsHere(ctx, ledger)).at(-1);
    const state = await captureState(ledger, writer.load);
    if (request.nextActions) state.nextActions = request.nextActions;
    if (request.status && !ledger) state.currentStatus = request.status;
    const files = { snapshot: snapshot.id, fingerprint: snapshot.fingerprint };
    const fields = { ...request, parent: parent?.checkpointId ?? parent?.id ?? null, ...files, ...git };
    const conflict = ledger && request.kind === "named" && (await writer.load(taskProjection(ledger))).conflict;
    const details = { skipped: snapshot.skipped, state };
    // Hooks take one after every edit, and a folder with a file takes two blocks of the disk.
    const inline = ctx.chat !== undefined && request.kind === "auto" && JSON.stringify(details).length <= MAX_INLINE;
    const more = { settles: conflict ? true : undefined, details: inline ? details : undefined };
    const added = await writer.add(ledger, { type: "checkpoint", ...fields, ...more }, writer.id);
    const checkpoint = checkpointOf(ledger, added as EventOf<"checkpoint">, details);
    if (!inline) writer.file(`${checkpointFolder(ledger, added)}/checkpoint.json`, checkpoint);
    return added;
  });
  if (snapshot.id) await ctx.workspace.storage?.recorded(snapshot.id);
  return readCheckpoint(ctx, ledger, event as EventOf<"checkpoint">);
}
