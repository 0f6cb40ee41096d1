import type { RunnerReport } from "@agentpack/checks/output";
import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Payload } from "../../model/events/all.ts";

const OURS = /^\[(?:output cut|.*(?:Latin-1|UTF-16))/i;
/** What a package manager or Node says around a script, whatever the script found. */
const NOISE =
  /^\s*(?:npm (?:notice|warn)\b|\[notice\]|> \S+@\S* \S|Done in \d|info Visit |\(node:\d+\)|\(Use `node --trace|Node\.js v\d|[│|].*(?:Update available|Changelog:|To update|to update))|complete log of this run/i;

const KINDS = ["failed", "passed", "skipped"] as const;
const MAX_FAILING = 20;

const total = (reports: RunnerReport[], kind: (typeof KINDS)[number]): number =>
  reports.reduce((sum, { counts }) => sum + (counts[kind] ?? 0), 0);

const countsOf = (reports: RunnerReport[]): string =>
  KINDS.flatMap((kind) => (total(reports, kind) > 0 ? `${total(reports, kind)} ${kind}` : [])).join(", ");

/** What later runs are compared by. Counts of a part of the output would look like tests that went missing. */
export function tally(reports: RunnerReport[], sawAll: boolean): Pick<Payload<"evidence">, "counts" | "failing"> {
  const failing = [...new Set(reports.flatMap((report) => report.failing))].slice(0, MAX_FAILING);
  const counts = Object.fromEntries(KINDS.map((kind) => [kind, total(reports, kind)]).filter(([, count]) => count));
  const complete = reports.every(({ whole, verdict }) => (sawAll || whole) && verdict !== "incomplete");
  return {
    counts: complete && Object.keys(counts).length > 0 ? counts : undefined,
    failing: failing.length > 0 ? failing : undefined,
  };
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
      .findLast((line) => /[\p{L}\d]/u.test(line) && !OURS.test(line) && !NOISE.test(line)) ?? "";
  return parts.filter(Boolean).join("; ") || oneLine(lastLine, 160);
}
