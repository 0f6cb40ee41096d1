import type { RunnerReport } from "@agentpack/checks/output";
import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";

const OURS_OR_NOISE = /^\[(?:output cut|.*(?:Latin-1|UTF-16))|complete log of this run/i;

function countsOf(reports: RunnerReport[]): string {
  const total = (kind: keyof RunnerReport["counts"]) =>
    reports.reduce((sum, { counts }) => sum + (counts[kind] ?? 0), 0);
  const kinds = ["failed", "passed", "skipped"] as const;
  return kinds.flatMap((kind) => (total(kind) > 0 ? `${total(kind)} ${kind}` : [])).join(", ");
}

/** Counts, the names of failing tests and the first error. Where the output gives none of them, its last line. */
export function summarise(output: string, reports: RunnerReport[], firstError: string | null): string {
  const failing = [...new Set(reports.flatMap((report) => report.failing))];
  const parts = [
    countsOf(reports),
    failing.length > 0 && `failing: ${listSome(failing, 5)}`,
    firstError && oneLine(firstError, 200),
  ];
  const lastLine =
    output
      .slice(-2000)
      .split("\n")
      .findLast((line) => /[\p{L}\d]/u.test(line) && !OURS_OR_NOISE.test(line)) ?? "";
  return parts.filter(Boolean).join("; ") || oneLine(lastLine, 160);
}
