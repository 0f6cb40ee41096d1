import type { Context } from "../../ledger/context.ts";
import { type EventOf, isEvent, type LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { Scan } from "../../model/ports/workspace.ts";
import { selectLedger } from "../../work/tasks/select.ts";
import { type BriefedRecord, judgeRecords, type Reference } from "./records.ts";
import { pickBriefing, readSaved, type SavedBriefing, type SavedUse } from "./saved.ts";

export interface UsedRecord extends BriefedRecord {
  consumed: boolean;
  cited: boolean;
  /** What it was consumed for. */
  purposes: string[];
}

/** One briefing, with what has happened since to the records in it. */
export interface AuditedBriefing {
  id: string;
  ts: string;
  task: string | null;
  query: string;
  budget: number;
  omitted: number;
  /** All that was retrieved. The lists below hold ids of these. */
  items: (UsedRecord & { staleWhenRetrieved: boolean })[];
  consumed: string[];
  cited: string[];
  citedWithoutUse: string[];
  stale: string[];
}

/** Whether the briefings that agents were given still hold. */
export interface ContextAudit {
  /** False when a cited record is stale, or was never consumed. */
  ok: boolean;
  briefings: AuditedBriefing[];
}

const distinct = (references: Reference[]) => [...new Map(references.map((item) => [item.id, item])).values()];

function withUse(record: BriefedRecord, uses: EventOf<"briefing-use">[]): UsedRecord {
  const own = uses.filter(({ items }) => items.some(({ id }) => id === record.id));
  return {
    ...record,
    consumed: own.some(({ use }) => use === "consumed"),
    cited: own.some(({ use }) => use === "cited"),
    purposes: [...new Set(own.flatMap(({ purpose }) => purpose ?? []))],
  };
}

/** The records that these events consumed or cited, each once. */
export async function usedRecords(ctx: Context, events: LedgerEvent[], scan?: Promise<Scan>): Promise<UsedRecord[]> {
  const uses = events.filter((event) => isEvent(event, "briefing-use"));
  const records = await judgeRecords(ctx, distinct(uses.flatMap(({ items }) => items)), scan);
  return records.map((record) => withUse(record, uses));
}

function audit(briefing: SavedBriefing, uses: SavedUse[], records: Map<string, BriefedRecord>): AuditedBriefing {
  const { id, ts, task, query, budget, omitted } = briefing;
  const own = uses.filter(({ target }) => target === id);
  const items = briefing.items.map((item) => ({
    ...withUse(records.get(item.id) as BriefedRecord, own),
    staleWhenRetrieved: item.stale ?? false,
  }));
  const where = (test: (item: UsedRecord) => boolean) => items.filter(test).map((item) => item.id);
  return {
    ...{ id, ts, task, query, budget, omitted, items },
    consumed: where(({ consumed }) => consumed),
    cited: where(({ cited }) => cited),
    citedWithoutUse: where(({ cited, consumed }) => cited && !consumed),
    stale: where(({ stale }) => stale),
  };
}

export async function auditContext(ctx: Context, input: Input<"auditContext">): Promise<ContextAudit> {
  const ledger = await selectLedger(ctx);
  const { briefings: all, uses } = await readSaved(ctx);
  const usedHere = new Set(uses.filter(({ task }) => task === ledger).map(({ target }) => target));
  const chosen = input.briefing
    ? [pickBriefing(all, input.briefing)]
    : all.filter(({ id, task }) => task === ledger || usedHere.has(id));
  const judged = await judgeRecords(ctx, distinct(chosen.flatMap(({ items }) => items)));
  const records = new Map(judged.map((record) => [record.id, record]));
  const briefings = chosen.map((briefing) => audit(briefing, uses, records));
  const ok = briefings.every(({ items }) =>
    items.every(({ cited, consumed, stale }) => !cited || (consumed && !stale)),
  );
  return { ok, briefings };
}
