import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import type { EventOf, LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { Recorded } from "../../work/records/write.ts";
import { selectLedger, writeRecord } from "../../work/tasks/select.ts";
import { type BriefedRecord, judgeRecords } from "./records.ts";
import { pick, pickBriefing, readSaved, type SavedBriefing, type SavedUse } from "./saved.ts";

export interface RecordedUse extends Recorded {
  /** The briefing's id. */
  briefing: string;
  items: BriefedRecord[];
}

function consumedItems({ id, items }: SavedBriefing, uses: SavedUse[]): SavedBriefing["items"] {
  const own = uses.filter(({ target, use }) => target === id && use === "consumed");
  const consumed = new Set(own.flatMap((use) => use.items.map((item) => item.id)));
  if (consumed.size > 0) return items.filter((item) => consumed.has(item.id));
  const hint = `Name the records to cite, or first run \`agentpack context consume ${id} <id>\`.`;
  throw new AgentpackError("invalid-input", `No record of briefing ${id} was consumed.`, hint);
}

async function recordUse(
  ctx: Context,
  use: "consumed" | "cited",
  { briefing: typed, ids = [], purpose, key }: Input<"citeBriefing"> & { purpose?: string },
): Promise<RecordedUse> {
  const ledger = await selectLedger(ctx);
  const { briefings, uses } = await readSaved(ctx);
  const briefing = pickBriefing(briefings, typed);
  const hint = `See its records with \`agentpack audit context ${briefing.id}\`.`;
  const named = ids.map((id) => pick(briefing.items, id, `record of briefing ${briefing.id}`, hint));
  const chosen = named.length > 0 ? [...new Set(named)] : consumedItems(briefing, uses);
  const event = (await writeRecord(ctx, { name: `briefing-${use}`, ledger, key }, () => ({
    type: "briefing-use",
    target: briefing.id,
    use,
    items: chosen.map(({ id, task, type }) => ({ id, task, type })),
    purpose,
  }))) as LedgerEvent & EventOf<"briefing-use">;
  return { event, briefing: event.target, items: await judgeRecords(ctx, event.items) };
}

export const consumeBriefing = (ctx: Context, input: Input<"consumeBriefing">): Promise<RecordedUse> =>
  recordUse(ctx, "consumed", input);

export const citeBriefing = (ctx: Context, input: Input<"citeBriefing">): Promise<RecordedUse> =>
  recordUse(ctx, "cited", input);
