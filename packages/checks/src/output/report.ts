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
}
