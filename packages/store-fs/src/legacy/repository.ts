import type { LedgerEvent } from "@agentpack/core";
import * as v from "valibot";
import { NO_TIME, olderId } from "../ledger/older-line.ts";
import type { OlderFiles } from "./files.ts";

/** An event that still needs its place in the ledger. */
export type Unplaced = { id: string; ts: string; type: string; [field: string]: unknown };

/** Every older pack gets this event, in the same commit as all the others. So it tells whether that commit was made. */
export const stateEventId = (): string => olderId("state");

const text = v.nullish(v.string());

const stateSchema = v.object({
  goal: text,
  currentStatus: text,
  nextActions: v.nullish(v.array(v.string())),
  createdAt: text,
  updatedAt: text,
});

const sourceSchema = v.object({
  path: v.string(),
  hash: v.string(),
  size: v.nullish(v.number()),
  recordedAt: text,
  summary: v.nullish(v.string(), ""),
  snippet: text,
});

type Source = v.InferOutput<typeof sourceSchema>;

const saysTheSame = (event: LedgerEvent, source: Source): boolean =>
  event.hash === source.hash &&
  event.summary === source.summary &&
  (event.snippet || "") === (source.snippet || "") &&
  event.ts === (source.recordedAt ?? event.ts);

/** What makes the ledger's conclusions those of `sources.json`. */
function sourceEvents(sources: Source[], lines: LedgerEvent[], ts: string): Unplaced[] {
  const recorded = lines.filter(({ type }) => type === "source");
  const latest = new Map(recorded.map((event) => [event.path, event]));
  const wanted = new Map(sources.map((source) => [source.path.replaceAll("\\", "/"), source]));
  const events: Unplaced[] = recorded
    .filter(({ path }) => !wanted.has(String(path)))
    .map(({ id }) => ({ id: olderId("retract", id), ts, type: "retract", target: id, reason: "Not in sources.json" }));
  for (const [path, source] of wanted) {
    const event = latest.get(path);
    if (event && saysTheSame(event, source)) continue;
    const { hash, summary, size, snippet, recordedAt } = source;
    const fields = { path, hash, summary, size: size ?? undefined, snippet: snippet || undefined };
    events.push({ id: olderId("source", path), ts: recordedAt ?? ts, type: "source", ...fields });
  }
  return events;
}

/** `state.json` and `sources.json`, as events that follow the ledger's older lines. */
export async function repositoryEvents(files: OlderFiles, lines: LedgerEvent[]): Promise<Unplaced[]> {
  const state = await files.read("state.json", stateSchema);
  const cache = await files.read("sources.json", v.object({ sources: v.array(sourceSchema) }));
  const ts = state?.updatedAt ?? state?.createdAt ?? lines.at(-1)?.ts ?? NO_TIME;
  const fields = state && { goal: state.goal, status: state.currentStatus ?? "", nextActions: state.nextActions ?? [] };
  const stateEvent = { id: stateEventId(), ts, type: "state-changed", ...fields };
  return [...(cache ? sourceEvents(cache.sources, lines, ts) : []), stateEvent];
}
