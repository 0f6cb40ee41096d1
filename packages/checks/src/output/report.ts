import type { Family } from "../families.ts";

/** What one runner's own summary says. A monorepo or a compound line prints several. */
export interface RunnerReport {
  /** The tool whose format this is: `vitest`, `pytest`, `go test`, `tsc`. */
  tool: string;
  family: Family;
  /** `incomplete`: the run began, or showed failures, but was cut off or interrupted before a full summary. */
  verdict: "passed" | "failed" | "none-ran" | "incomplete";
  /** Whether this closing summary speaks for the tool's whole run, and not for just one package or binary of several. */
  whole: boolean;
  counts: { passed?: number; failed?: number; skipped?: number };
  /** The names of failing tests, at most 20. */
  failing: string[];
}

export interface OutputReading {
  reports: RunnerReport[];
  /** The first error message, on one line. */
  firstError: string | null;
  /** A task runner or the shell said that something failed: `npm error`, `ELIFECYCLE`, `make: *** …`. */
  wrapperFailed: boolean;
  /** A task runner said that it found nothing to run, or that it ignored a failure. It then exits 0 all the same. */
  wrapperNote: "up-to-date" | "no-project" | "ignored-failure" | null;
  /** The runners that closed with their word that everything passed. */
  closedBy: string[];
  /** One of the last lines is a task runner's word for a failure. */
  endsFailed: boolean;
  /** The scripts, tasks and programs that a runner said it does not have. */
  missing: string[];
  /** How many lines there are, up to the last that is not blank. */
  lines: number;
  /** There is nothing but the echo of scripts, and what the line itself echoed. */
  silent: boolean;
  /** A client left out a part. */
  shortened: boolean;
  /** Where the latest line that sounds like trouble stands, in any wording. */
  trouble: "last" | "earlier" | null;
}
