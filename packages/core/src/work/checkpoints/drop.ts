import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { readHistory } from "../../ledger/history.ts";
import { findEvent } from "../../ledger/lookup.ts";
import { write } from "../../ledger/write.ts";
import type { Input } from "../../model/inputs/all.ts";
import { type Checkpoint, findCheckpoint } from "./records.ts";
import { collectNow } from "./retention/collect.ts";
import { heldSnapshots } from "./retention/held.ts";
import { droppedIn } from "./retention/retention.ts";

export interface Dropped {
  checkpoint: Checkpoint;
  written: boolean;
  /** Its snapshot is still stored: in a preview, or because something else needs the same files. */
  filesKept: boolean;
  freedBytes: number;
}

const WAIT_MS = 30_000;

export async function dropCheckpoint(ctx: Context, input: Input<"dropCheckpoint">): Promise<Dropped> {
  const checkpoint = await findCheckpoint(ctx, input.id);
  if (checkpoint.kind !== "named") {
    const hint = "It expires by itself. See what can go now with `agentpack storage gc`.";
    throw new AgentpackError("no-checkpoint", `Checkpoint ${checkpoint.id} is not a named one.`, hint);
  }
  let freedBytes = 0;
  if (input.write) {
    const { event, ledger } = await findEvent(ctx, input.id);
    await write(ctx, { name: "checkpoint-drop", ledger, key: undefined }, async (writer) =>
      droppedIn((await readHistory(ctx, ledger)).events).has(event.id)
        ? null
        : writer.add(ledger, { type: "retract", target: event.id, dropped: true }, writer.id),
    );
    if (ctx.workspace.storage) freedBytes = (await collectNow(ctx, WAIT_MS)).bytes.freed;
  }
  const filesKept = checkpoint.snapshot !== null && (await heldSnapshots(ctx))(checkpoint.snapshot);
  return { checkpoint, written: input.write ?? false, filesKept, freedBytes };
}
