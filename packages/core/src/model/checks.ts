import type { EventOf, Payload } from "./events/all.ts";
import { isWithin } from "./scope.ts";

type EvidenceEvent = EventOf<"evidence">;

/** Oldest first, like its input. */
export function latestOfEachFamily(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const latest = new Set(new Map(evidence.map((event) => [event.family ?? "other", event])).values());
  return evidence.filter((event) => latest.has(event));
}

export const seenLive = ({ origin }: { origin?: string }): boolean => origin === "run" || origin === "hook";

/** A check is a folder, a runner, its arguments and its variable prefixes, whatever pipes stood around it. */
export function checkKey({ family, dir = ".", check, command }: Payload<"evidence">): string {
  return JSON.stringify([family, dir, check ? [check.runner, check.args, check.env] : command]);
}

/** Whether a pass ran all that a failed check did. */
function answers(pass: EvidenceEvent, failure: EvidenceEvent): boolean {
  // Someone's word does not undo what was seen.
  if (seenLive(failure) && !seenLive(pass)) return false;
  if (checkKey(pass) === checkKey(failure)) return true;
  if (!failure.check) return pass.family === failure.family && pass.command === failure.command;
  const { check } = pass;
  if (!check || check.filtered || check.narrowed || pass.family !== failure.family) return false;
  return check.runner === failure.check.runner && isWithin(failure.dir ?? ".", pass.dir ?? ".");
}

/** A failed check stands until it passes, or an unfiltered run of its runner that covers its folder does. Oldest first. */
export function standingFailures(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const failed = new Map<string, EvidenceEvent>();
  for (const event of evidence) {
    if ((event.family ?? "other") === "other") continue;
    if (event.outcome === "failed") failed.set(`${seenLive(event)}${checkKey(event)}`, event);
    if (event.outcome !== "passed") continue;
    for (const [key, failure] of failed) if (answers(event, failure)) failed.delete(key);
  }
  const standing = new Set(failed.values());
  return evidence.filter((event) => standing.has(event));
}

/**
 * The checks that say where the work stands: the latest of each family, the latest unfiltered one before a filtered
 * one, and failures that nothing has answered.
 */
export function presentChecks(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const checks = evidence.filter(({ command, family = "other" }) => command || family !== "other");
  const unfiltered = checks.filter(({ check }) => !check?.filtered);
  const shown = new Set([
    ...latestOfEachFamily(checks),
    ...latestOfEachFamily(unfiltered),
    ...standingFailures(checks),
  ]);
  return checks.filter((event) => shown.has(event));
}
