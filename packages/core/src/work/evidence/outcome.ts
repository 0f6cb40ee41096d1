import type { Check } from "@agentpack/checks/lines";
import type { OutputReading, RunnerReport } from "@agentpack/checks/output";
import type { Outcome } from "../../model/events/evidence.ts";

/** All that is known about how one check ended. */
export interface Ending {
  check: Check;
  /** The line's. Missing where nobody saw it. */
  exitCode?: number;
  interrupted: boolean;
  started: boolean;
  /** The summaries that may be this check's, and whether they surely are. */
  reports: RunnerReport[];
  attributed: boolean;
  /** Something else in the output failed. */
  troubled: boolean;
  note: OutputReading["wrapperNote"];
}

const some = ({ reports }: Ending, verdict: RunnerReport["verdict"]) =>
  reports.some((report) => report.verdict === verdict);
const ownZero = ({ check, exitCode }: Ending) => exitCode === 0 && check.exit.provesPass;
const noneRan = ({ reports }: Ending) => reports.length > 0 && reports.every(({ verdict }) => verdict === "none-ran");

/** A build may well be up to date. Any other target of which make says so is a file or folder of that name. */
const idle = ({ note, check, reports }: Ending) =>
  reports.length === 0 &&
  check.family !== "other" &&
  (note === "no-project" || (note === "up-to-date" && check.family !== "build"));

function summaryProvesPass(ending: Ending): boolean {
  const { check, reports, attributed, troubled } = ending;
  if (!attributed || troubled || !some(ending, "passed") || some(ending, "incomplete")) return false;
  return check.output === "whole" || reports.some(({ verdict, whole }) => verdict === "passed" && whole);
}

/** The first rule that applies decides. `why` explains an outcome that the exit code alone does not. */
const RULES: { when(ending: Ending): boolean; outcome: Outcome; why?: string }[] = [
  { when: ({ started }) => !started, outcome: "unknown", why: "it did not start" },
  { when: ({ check }) => check.detached, outcome: "unknown", why: "its end was not seen" },
  { when: ({ check }) => check.dry, outcome: "unknown", why: "it checks nothing" },
  {
    when: (ending) => ending.interrupted && some(ending, "failed"),
    outcome: "failed",
    why: "interrupted after a failure",
  },
  { when: ({ interrupted }) => interrupted, outcome: "unknown", why: "it was interrupted" },
  { when: (ending) => noneRan(ending) && ending.attributed, outcome: "unknown", why: "no test ran" },
  { when: ({ check, exitCode }) => Boolean(exitCode) && check.exit.provesFailure, outcome: "failed" },
  {
    when: (ending) => ownZero(ending) && some(ending, "failed") && some(ending, "passed"),
    outcome: "unknown",
    why: "it exited 0, but its output also shows a failure",
  },
  { when: (ending) => some(ending, "failed"), outcome: "failed", why: "by its output" },
  { when: ({ note }) => note === "ignored-failure", outcome: "unknown", why: "its task runner ignored a failure" },
  { when: idle, outcome: "unknown", why: "its task runner found nothing to do" },
  { when: ownZero, outcome: "passed" },
  {
    when: ({ check }) => check.output === "filtered" || check.output === "hidden",
    outcome: "unknown",
    why: "its exit code is hidden, and its output may have lost failures",
  },
  { when: summaryProvesPass, outcome: "passed", why: "by its summary" },
];

export function outcomeOf(ending: Ending): { outcome: Outcome; why?: string } {
  const { outcome, why } = RULES.find((rule) => rule.when(ending)) ?? {
    outcome: "unknown",
    why: "no exit code of its own, and no clear summary",
  };
  return { outcome, why };
}
