import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { readFrame } from "../../ledger/frame.ts";
import { withdrawals } from "../../ledger/history.ts";
import { findEvent } from "../../ledger/lookup.ts";
import { conclusionOf } from "../../ledger/views/sources.ts";
import { isEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import { type Checkpoint, readCheckpoint } from "../checkpoints/records.ts";
import { type Evidence, judgeEvidence } from "../evidence/records.ts";
import { checkSources, type SourceStatus } from "../sources/status.ts";
import { type ReplayedEvent, replayed } from "./replay.ts";
import type { ShownTurn } from "./show-turn.ts";

/** A record in full, with what holds of it now. */
export interface ShownRecord {
  event: ReplayedEvent;
  evidence?: Evidence;
  /** All that was kept of evidence's output. */
  output?: string;
  /** The diff of a dead end's attempt. */
  patch?: string;
  source?: SourceStatus;
  checkpoint?: Checkpoint;
  /** Where the id is that of a turn. `event` then only names it. */
  turn?: ShownTurn;
}

async function readKept(ctx: Context, id: string, path: string): Promise<string | undefined> {
  const text = await ctx.store.readFile(path);
  if (text !== null) return text;
  ctx.warn({
    code: "missing-output",
    message: `${path}, which ${id} kept, is missing from the pack.`,
    hint: "The rest of the record is unaffected.",
  });
  return undefined;
}

export async function show(ctx: Context, { id }: Input<"show">): Promise<ShownRecord> {
  const found = await findEvent(ctx, id).catch(async (error) => {
    const unknown = error instanceof AgentpackError && error.code === "unknown-id";
    return (unknown && (await (await import("./show-turn.ts")).showTurn(ctx, id))) || Promise.reject(error);
  });
  if (!("event" in found)) {
    const { id, at: ts, task, request } = found;
    return { event: { id, seq: 0, ts, type: "turn", task, text: request ?? undefined }, turn: found };
  }
  const { event, ledger } = found;
  const withdrawnBy = withdrawals(await readFrame(ctx, ledger)).get(event.id)?.id;
  const shown: ShownRecord = { event: replayed({ event, ledger, withdrawnBy }) };
  if (isEvent(event, "evidence")) {
    [shown.evidence] = await judgeEvidence(ctx, [event]);
    shown.output = event.path ? await readKept(ctx, event.id, event.path) : "";
  }
  if (isEvent(event, "dead-end") && event.patch) shown.patch = await readKept(ctx, event.id, event.patch);
  if (isEvent(event, "source")) [shown.source] = await checkSources(ctx, [conclusionOf(event)]);
  if (isEvent(event, "checkpoint")) shown.checkpoint = await readCheckpoint(ctx, ledger, event);
  return shown;
}
