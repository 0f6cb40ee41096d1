import { listSome } from "../text/list.ts";
import { oneLine } from "../text/safe.ts";
import type { Evidence } from "./records.ts";

/** Whether evidence still holds, and if not, why. */
export function describeFreshness(
  { freshness, changedSince, changedDuring, docsOnly, origin, addedDuring }: Evidence,
  names = 5,
): string {
  if (freshness === "fresh")
    return addedDuring.length > 0 ? `fresh (new while it ran: ${listSome(addedDuring, 3)})` : "fresh";
  if (freshness === "unknown") return origin === "reported" ? "reported, freshness unknown" : "freshness unknown";
  if (changedSince.length === 0) return "stale: it ran on other content";
  const when = changedDuring?.length === changedSince.length ? "while it ran" : "since";
  return `stale: ${listSome(changedSince, names)} changed ${when}${docsOnly ? " (only documentation)" : ""}`;
}

/** One safe line: the command, its folder, its outcome and whether that still holds. */
export function describeCheck(check: Evidence, names = 5): string {
  const command = check.command ? `\`${oneLine(check.command, 24 * names)}\`` : oneLine(check.kind ?? "output", 40);
  const place = check.dir === "." ? "" : ` in ${oneLine(check.dir, 80)}`;
  const exit = check.outcome !== "passed" && check.exitCode !== null ? ` (exit ${check.exitCode})` : "";
  const outcome = check.outcome === "unknown" ? "outcome unknown" : check.outcome;
  return `${command}${place} ${outcome}${exit}, ${describeFreshness(check, names)}`;
}
