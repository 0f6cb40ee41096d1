import { readdirSync } from "node:fs";
import type { LedgerEvent, LedgerId, Store } from "@agentpack/core";
import { parseJson } from "@agentpack/core/internal";
import * as v from "valibot";
import { explained, unlessMissing } from "../disk/errors.ts";
import { packPath } from "../layout.ts";
import { NO_TIME, olderId } from "../ledger/older-line.ts";

const text = v.fallback(v.optional(v.string()), undefined);
const detailsSchema = v.fallback(v.object({ createdAt: text, summary: text, status: text }), {});

const STAMP = /^(\d{4}-\d\d-\d\dT\d\d)[-:](\d\d)[-:](\d\d)(?:[-.](\d{3}))?/;

function timeIn(name: string): string {
  const [, hour, minute, second, milli = "000"] = STAMP.exec(name) ?? [];
  return hour ? `${hour}:${minute}:${second}.${milli}Z` : NO_TIME;
}

/** An event for each checkpoint folder that has none, placed among the older lines by its time. */
export async function unlistedCheckpoints(store: Store, ledger: LedgerId, all: LedgerEvent[]): Promise<LedgerEvent[]> {
  const folder = ledger ? `tasks/${ledger}/checkpoints` : "checkpoints";
  const list = () => readdirSync(packPath(store.location, folder), { withFileTypes: true });
  const entries = explained("read", store.location, () => unlessMissing(list)) ?? [];
  const listed = new Set(all.map(({ id, checkpointId }) => checkpointId ?? id));
  const events: LedgerEvent[] = [];
  for (const { name } of entries.filter((entry) => entry.isDirectory() && !listed.has(entry.name))) {
    // The folder is never rewritten, so damage in it stops nothing. Core warns of it.
    const path = `${folder}/${name}/checkpoint.json`;
    const value = await store
      .readFile(path)
      .then((json) => parseJson(json ?? "", path))
      .catch(() => null);
    const { createdAt: ts = timeIn(name), summary = "", status } = v.parse(detailsSchema, value);
    // It shares the `seq` of the line before it. Its id sorts it after that line, and among its like by time.
    const seq = all.findLast((event) => event.ts <= ts)?.seq ?? 0;
    const id = `z${(Date.parse(ts) || 0).toString(36).padStart(9, "0")}${olderId(ledger, name).slice(1, 5)}`;
    events.push({ id, seq, ts, type: "checkpoint", checkpointId: name, summary, status });
  }
  return events;
}
