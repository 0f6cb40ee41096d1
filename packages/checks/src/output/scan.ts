import { type Counts, type Format, OUTSIDE, type Summary } from "./format.ts";
import type { RunnerReport } from "./report.ts";

type Verdict = RunnerReport["verdict"];

const MAX_NAMES = 20;
const COUNTED = ["passed", "failed", "skipped"] as const;
const WORST_FIRST: Verdict[] = ["failed", "incomplete", "passed", "none-ran"];

/** What was seen since the last summary. */
interface Pending {
  running: boolean;
  failed: boolean;
  interrupted: boolean;
  hollow: number;
  ran: Counts;
  names: string[];
}

const nothing = (): Pending => ({ running: false, failed: false, interrupted: false, hollow: 0, ran: {}, names: [] });

function addName(names: string[], match: RegExpExecArray | null | undefined): void {
  const name = match?.slice(1).find(Boolean)?.trim();
  if (name && names.length < MAX_NAMES && !names.includes(name)) names.push(name);
}

function conclude(
  { tool, family }: Format,
  { verdict: stated, whole = true, ...given }: Summary,
  seen: Pending,
): RunnerReport {
  const counts = { ...seen.ran, ...given };
  if (counts.passed) counts.passed = Math.max(0, counts.passed - seen.hollow);
  let verdict: Verdict = stated ?? (counts.passed ? "passed" : "none-ran");
  if (verdict === "passed" && seen.ran.skipped && !seen.ran.passed) verdict = "none-ran";
  if (seen.interrupted && verdict !== "failed") verdict = "incomplete";
  if (counts.failed || seen.failed) verdict = "failed";
  return { tool, family, verdict, whole, counts, failing: verdict === "failed" ? seen.names : [] };
}

function addUp(pieces: RunnerReport[]): RunnerReport[] {
  const [first] = pieces;
  const verdict = WORST_FIRST.find((worst) => pieces.some((piece) => piece.verdict === worst));
  if (!first || !verdict) return [];
  const counts: Counts = {};
  for (const piece of pieces) {
    for (const key of COUNTED) {
      const count = piece.counts[key];
      if (count !== undefined) counts[key] = (counts[key] ?? 0) + count;
    }
  }
  const failing = [...new Set(pieces.flatMap((piece) => piece.failing))].slice(0, MAX_NAMES);
  return [{ ...first, verdict, whole: false, counts, failing }];
}

/** Every run of one tool in `lines`. */
export function scan(format: Format, lines: string[]): RunnerReport[] {
  const { only, tool, family } = format;
  if (only && !lines.some((line) => only.test(line))) return [];
  const reports: RunnerReport[] = [];
  let seen = nothing();
  let last: RunnerReport | undefined;
  let sawBanner = false;

  const endRun = (): void => {
    const repeatsLast = last?.verdict === "failed" && !seen.running;
    if (!repeatsLast && (seen.failed || seen.running || seen.interrupted)) {
      const verdict = seen.failed ? "failed" : "incomplete";
      reports.push({ tool, family, verdict, whole: false, counts: {}, failing: seen.names });
    }
    seen = nothing();
    last = undefined;
  };

  lines.forEach((line, index) => {
    if (line === "") return;
    if (format.start?.test(line)) {
      endRun();
      seen.running = sawBanner = true;
    }
    if (format.progress?.test(line)) seen.running = true;
    if (format.hollow?.test(line)) seen.hollow++;
    for (const key of COUNTED) if (format.ran?.[key].test(line)) seen.ran[key] = (seen.ran[key] ?? 0) + 1;

    const closed = seen.running ? undefined : last;
    const failure = format.failure?.exec(line);
    const named = failure ?? format.name?.exec(line);
    if (format.namesFollow && closed?.verdict === "failed") addName(closed.failing, named);
    else {
      addName(seen.names, named);
      if (failure) seen.failed = true;
    }
    if (format.veto?.test(line)) {
      if (closed) closed.verdict = "failed";
      else seen.failed = true;
    }
    if (format.interrupted?.test(line)) {
      if (!closed) seen.interrupted = true;
      else if (closed.verdict !== "failed") closed.verdict = "incomplete";
    }

    const summary = format.summary?.(line, (offset) => lines[index + offset] ?? OUTSIDE);
    if (!summary) return;
    // A run has one banner and one summary, so an earlier pass under the same banner was printed by a test.
    if (sawBanner && last?.verdict === "passed" && !format.piecewise) reports.pop();
    last = conclude(format, summary, seen);
    reports.push(last);
    seen = nothing();
  });
  endRun();
  return format.piecewise ? addUp(reports) : reports;
}
