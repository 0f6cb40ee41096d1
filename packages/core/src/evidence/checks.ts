import type { EventOf } from "../ledger/events.ts";

type EvidenceEvent = EventOf<"evidence">;

/** Oldest first, like its input. */
export function latestOfEachFamily(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const latest = new Set(new Map(evidence.map((event) => [event.family ?? "other", event])).values());
  return evidence.filter((event) => latest.has(event));
}

export const seenLive = ({ origin }: { origin?: string }): boolean => origin === "run" || origin === "hook";

/** A failed check stands until the same command passes in the same folder. Someone's word does not undo what was seen. */
function standingFailures(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const failed = new Map<string, EvidenceEvent>();
  for (const event of evidence) {
    if ((event.family ?? "other") === "other") continue;
    const check = `${event.family}\0${event.dir}\0${event.command}`;
    if (event.outcome === "failed") failed.set(check, event);
    else if (event.outcome === "passed" && (seenLive(event) || !seenLive(failed.get(check) ?? {})))
      failed.delete(check);
  }
  return [...failed.values()];
}

/** The checks that say where the work stands: the latest of each family, and failures that nothing has answered. */
export function presentChecks(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const checks = evidence.filter(({ command, family = "other" }) => command || family !== "other");
  const shown = new Set([...latestOfEachFamily(checks), ...standingFailures(checks)]);
  return checks.filter((event) => shown.has(event));
}
