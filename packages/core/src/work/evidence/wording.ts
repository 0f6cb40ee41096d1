import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Evidence } from "./records.ts";

const named = (path: string): string => (path.endsWith("/") ? `the packages installed in ${path}` : path);

/** Whether evidence still holds, and if not, why. */
function describeFreshness(
  { freshness, changedSince, changedDuring, docsOnly, origin, addedDuring, formatter, aside, atEnd }: Evidence,
  names = 5,
): string {
  if (aside) return "not on this worktree's files";
  if (atEnd && freshness !== "unknown") return `${freshness} when the task ended`;
  if (freshness === "fresh")
    return addedDuring.length > 0 ? `fresh (new while it ran: ${listSome(addedDuring, 3)})` : "fresh";
  if (freshness === "unknown") return origin === "reported" ? "reported, freshness unknown" : "freshness unknown";
  if (changedSince.length === 0) return "stale: it ran on other content";
  const when = changedDuring?.length === changedSince.length ? "while it ran" : "since";
  const apart = formatter ? ` (by ${oneLine(formatter, 40)} in the same line: run them apart)` : "";
  const changed = `${listSome(changedSince.map(named), names)} changed ${when}`;
  return docsOnly ? `still holds: ${changed} (only documentation)` : `stale: ${changed}${apart}`;
}

/** One safe line: the command, its folder, its outcome and whether that still holds. The top folder goes without saying. */
export function describeCheck(check: Evidence, names = 5, alwaysFolder = false): string {
  const command = check.command
    ? `\`${oneLine(check.command, Math.max(60, 24 * names))}\``
    : oneLine(check.kind ?? "output", 40);
  const place = check.dir === "." && !alwaysFolder ? "" : ` in ${oneLine(check.dir, 80)}`;
  const exit = check.outcome !== "passed" && check.exitCode !== null && `exit ${check.exitCode}`;
  const remarks = [
    check.why ? oneLine(check.why, 80) : exit,
    check.origin === "imported" && "imported",
    check.partial,
  ].filter(Boolean);
  const outcome = check.outcome === "unknown" ? "outcome unknown" : check.outcome;
  return `${command}${place} ${outcome}${remarks.length > 0 ? ` (${remarks.join("; ")})` : ""}, ${describeFreshness(check, names)}`;
}
