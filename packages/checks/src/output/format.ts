import type { Family } from "../families.ts";
import type { RunnerReport } from "./report.ts";

export type Counts = RunnerReport["counts"];

export interface Summary extends Counts {
  /** Set where the counts do not tell the verdict. */
  verdict?: RunnerReport["verdict"];
  /** False where lines of the summary may have been cut off. */
  whole?: boolean;
}

/** The line at an offset from the current one, or `OUTSIDE`. */
export type Near = (offset: number) => string;

/** Stands for what was cut off, which is not the same as a blank line. */
export const OUTSIDE = "\0";

/** How one tool prints a run. Each pattern is tried on single lines of bounded length. */
export interface Format {
  tool: string;
  family: Family;
  /** Applies only where some line matches: for wording that several tools share. */
  only?: RegExp;
  /** The banner that opens a run. */
  start?: RegExp;
  /** A line that is printed only while a run is going on, so that a summary must still follow. */
  progress?: RegExp;
  /** Unmistakably this tool's failure, even with no summary. The first group that matched is a test's name. */
  failure?: RegExp;
  /** A failing test's name, in wording too common to prove a failure by itself. */
  name?: RegExp;
  /** The failing tests are listed below the summary. */
  namesFollow?: boolean;
  /** Fails the run, above or below its summary, whatever the counts say. */
  veto?: RegExp;
  interrupted?: RegExp;
  /** Counted by the tool as a passed test, although no test ran. */
  hollow?: RegExp;
  /** Lines to count, for a tool whose summary has no numbers. */
  ran?: Record<keyof Counts, RegExp>;
  /** There is one summary per package or binary, and none for the run. They are added up. */
  piecewise?: boolean;
  summary?: (line: string, near: Near) => Summary | undefined;
}

/** Adds up the numbers that `pattern`, a global one, captures. */
export function sum(text: string, pattern: RegExp): number {
  let total = 0;
  for (const match of text.matchAll(pattern)) total += Number(match[1]);
  return total;
}

/** Reads lists such as `1 failed | 2 passed`. */
export function tally(text: string): Required<Counts> {
  return {
    passed: sum(text, /\b(\d+) (?:tests? )?passed\b/g),
    failed: sum(text, /\b(\d+) (?:tests? )?(?:failed|failures?|errors?|timed out)\b/g),
    skipped: sum(text, /\b(\d+) (?:tests? )?(?:skipped|skips|ignored|pending|todo|xfailed)\b/g),
  };
}

/** For runners that print a total and leave the passes to be worked out. */
export function fromTotal(total: number, failed: number, skipped: number): Required<Counts> {
  return { passed: Math.max(0, total - failed - skipped), failed, skipped };
}

/** The lines from one offset to another, both included. */
export function around(near: Near, from: number, to: number): string {
  return Array.from({ length: to - from + 1 }, (_, index) => near(from + index)).join("\n");
}
