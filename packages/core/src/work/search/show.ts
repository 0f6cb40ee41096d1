import { AgentpackError } from "../../base/error.ts";
import { suggest } from "../../base/text/nearest.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { readHistory, withdrawals } from "../../ledger/history.ts";
import { findEvent } from "../../ledger/lookup.ts";
import { conclusionOf } from "../../ledger/views/sources.ts";
import { describeEvent } from "../../model/describe.ts";
import { EVENT_TYPES, isEvent, type LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { type Checkpoint, readCheckpoint } from "../checkpoints/records.ts";
import { type Evidence, judgeEvidence } from "../evidence/records.ts";
import { checkSources, type SourceStatus } from "../sources/status.ts";
import { selectLedger } from "../tasks/select.ts";
import type { ShownTurn } from "./show-turn.ts";

/** An event as `replay` lists it. */
export type ReplayedEvent = LedgerEvent & {
  /** Null for the repository's own ledger. */
  task: string | null;
  text?: string;
  /** The event that retracted or superseded this one. */
  withdrawnBy?: string;
};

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

const DEFAULT_LIMIT = 30;

async function readLedger(ctx: Context, ledger: LedgerId) {
  const { events } = await readHistory(ctx, ledger);
  const withdrawn = withdrawals(events);
  const present = (event: LedgerEvent): ReplayedEvent => {
    const text = describeEvent(event);
    const withdrawnBy = withdrawn.get(event.id)?.id;
    return { ...event, task: ledger, ...(text !== undefined && { text }), ...(withdrawnBy && { withdrawnBy }) };
  };
  return { events, present };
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
  const shown: ShownRecord = { event: (await readLedger(ctx, ledger)).present(event) };
  if (isEvent(event, "evidence")) {
    [shown.evidence] = await judgeEvidence(ctx, [event]);
    shown.output = event.path ? await readKept(ctx, event.id, event.path) : "";
  }
  if (isEvent(event, "dead-end") && event.patch) shown.patch = await readKept(ctx, event.id, event.patch);
  if (isEvent(event, "source")) [shown.source] = await checkSources(ctx, [conclusionOf(event)]);
  if (isEvent(event, "checkpoint")) shown.checkpoint = await readCheckpoint(ctx, ledger, event);
  return shown;
}

export async function replay(
  ctx: Context,
  input: Input<"replay">,
): Promise<{ events: ReplayedEvent[]; total: number }> {
  // Source conclusions and work outside any task are in the repository's ledger, so it is always part of the story.
  const ledgers = new Set([null, ...(input.all ? (await ctx.store.tasks()).sort() : [await selectLedger(ctx)])]);
  const types = new Set(EVENT_TYPES);
  const rows: { at: string; event: LedgerEvent; present(event: LedgerEvent): ReplayedEvent }[] = [];
  for (const ledger of ledgers) {
    const { events, present } = await readLedger(ctx, ledger);
    // Only the clock relates one ledger to another. It is kept from running backwards, so each keeps its own order.
    let at = "";
    for (const event of events) {
      if (event.ts > at) at = event.ts;
      types.add(event.type);
      if (!input.types?.length || input.types.includes(event.type)) rows.push({ at, event, present });
    }
  }
  const unknown = input.types?.find((type) => !types.has(type));
  if (unknown) {
    const hint = suggest(unknown, [...types]);
    throw new AgentpackError("invalid-input", `"${oneLine(unknown, 40)}" is not a type of event.`, hint);
  }
  rows.sort((a, b) => (a.at < b.at ? -1 : a.at > b.at ? 1 : 0));
  const latest = rows.slice(-(input.limit ?? DEFAULT_LIMIT));
  return { events: latest.map(({ event, present }) => present(event)), total: rows.length };
}
