import type { Check } from "@agentpack/checks/lines";
import type { OutputReading, RunnerReport } from "@agentpack/checks/output";
import type { Outcome } from "../../model/events/evidence.ts";
import type { ScriptSigns } from "./script-signs.ts";

/** All that is known about how one check ended. */
interface Ending {
  check: Check;
  signs: ScriptSigns;
  /** The line's. Missing where nobody saw it. */
  exitCode?: number;
  interrupted: boolean;
  started: boolean;
  /** The summaries that may be this check's, and whether they surely are. */
  reports: RunnerReport[];
  attributed: boolean;
  /** It is the line's only check. */
  alone: boolean;
  /** Something else in the output failed. */
  troubled: boolean;
  /** The whole line's. */
  output: OutputReading;
}

/** A failure's mark can be the third line from the end. */
const MARK_LINES = 3;
/** Clients trim blank lines, so an output may have been this much longer than it looks. */
const TRIMMED_LINES = 4;

const some = ({ reports }: Ending, verdict: RunnerReport["verdict"]) =>
  reports.some((report) => report.verdict === verdict);
const ownZero = ({ check, exitCode }: Ending) => exitCode === 0 && check.exit.provesPass;
const surelyRan = ({ signs, exitCode }: Ending) => signs.ran && exitCode === 0 && !signs.timed;

/** Nothing was cut off: there is no `head` or `tail`, or the output is shorter than what they keep. */
const uncut = ({ signs, output }: Ending) =>
  !output.shortened && signs.lines >= (output.lines === 0 ? MARK_LINES : output.lines + TRIMMED_LINES);
const endSeen = (ending: Ending) =>
  uncut(ending) || (ending.check.output === "tail" && ending.signs.lines >= MARK_LINES && !ending.output.shortened);

/** The last of several binaries may well hold no test, so it speaks for a cut run only if a filter could empty that. */
const noneRan = (ending: Ending) =>
  ending.attributed &&
  ending.reports.length > 0 &&
  ending.reports.every(({ verdict }) => verdict === "none-ran") &&
  (ending.check.output !== "tail" || uncut(ending) || ending.check.filtered || ending.reports.some((one) => one.whole));

/** A build may well be up to date. Any other target of which make says so is a file or folder of that name. */
const idle = ({ output: { wrapperNote }, check, reports }: Ending) =>
  reports.length === 0 &&
  check.family !== "other" &&
  (wrapperNote === "no-project" || (wrapperNote === "up-to-date" && check.family !== "build"));

function endsInMark(ending: Ending): boolean {
  const { alone, signs, check, output } = ending;
  return alone && signs.marks && output.endsFailed && (surelyRan(ending) || check.exit.provesFailure);
}

function summaryProvesPass(ending: Ending): boolean {
  const { check, signs, reports, attributed, troubled, output } = ending;
  if (!attributed || troubled || signs.staged || !some(ending, "passed") || some(ending, "incomplete")) return false;
  if (!uncut(ending) && check.output !== "whole" && check.output !== "tail") return false;
  // A script that cannot be read may run anything before and after what printed the summary.
  if (!signs.tool && !signs.marks && (!uncut(ending) || output.trouble === "last")) return false;
  return (uncut(ending) && !signs.timed) || reports.some(({ verdict, whole }) => verdict === "passed" && whole);
}

/** A runner that always marks a failure printed no mark, or one that closes a pass with a word printed it. */
function endProvesPass(ending: Ending): boolean {
  const { signs, reports, attributed, troubled, output, exitCode } = ending;
  if (troubled || signs.timed || exitCode === undefined || !endSeen(ending)) return false;
  if (signs.closes && output.closedBy.includes(signs.closes)) {
    const empty = some(ending, "none-ran") && !some(ending, "passed");
    return !empty && (ending.alone || (surelyRan(ending) && uncut(ending)));
  }
  if (!signs.marks) return false;
  if (attributed && some(ending, "passed") && !some(ending, "incomplete") && output.trouble !== "last") return true;
  // With no summary at all, a tool may have refused to start, and a cut test run may have ended anywhere.
  const plausible = reports.length > 0 || (!signs.tool && (ending.check.family !== "test" || uncut(ending)));
  return plausible && surelyRan(ending) && !output.trouble;
}

const silenceProvesPass = (ending: Ending) =>
  ending.signs.silent && ending.output.silent && surelyRan(ending) && endSeen(ending);

const HIDDEN = "its exit code is hidden, and its output may have lost failures";
const UNCLEAR = "no exit code of its own, and no clear summary";

/** Whether a check would have counted, had its exit code been the line's. */
export const lostExitCode = ({ why }: { why?: string }): boolean => why === HIDDEN || why === UNCLEAR;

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
  { when: noneRan, outcome: "unknown", why: "no test ran" },
  { when: ({ check, exitCode }) => Boolean(exitCode) && check.exit.provesFailure, outcome: "failed" },
  {
    when: (ending) => ownZero(ending) && some(ending, "failed") && some(ending, "passed"),
    outcome: "unknown",
    why: "it exited 0, but its output also shows a failure",
  },
  { when: (ending) => some(ending, "failed"), outcome: "failed", why: "by its output" },
  {
    when: ({ output }) => output.wrapperNote === "ignored-failure",
    outcome: "unknown",
    why: "its task runner ignored a failure",
  },
  { when: idle, outcome: "unknown", why: "its task runner found nothing to do" },
  { when: ownZero, outcome: "passed" },
  { when: endsInMark, outcome: "failed", why: "by its output" },
  {
    // In `a && b`, a passing summary of `b` leaves nothing else that could have failed.
    when: ({ check, exitCode }) => Boolean(exitCode) && check.exit.provesPass && check.signs.last,
    outcome: "unknown",
    why: "the line failed, and this may be why",
  },
  { when: summaryProvesPass, outcome: "passed", why: "by its summary" },
  { when: endProvesPass, outcome: "passed", why: "by how its runner ended" },
  { when: silenceProvesPass, outcome: "passed", why: "it printed nothing, and always prints a failure" },
  { when: ({ check }) => check.output === "filtered" || check.output === "hidden", outcome: "unknown", why: HIDDEN },
];

export function outcomeOf(ending: Ending): { outcome: Outcome; why?: string } {
  const { outcome, why } = RULES.find((rule) => rule.when(ending)) ?? { outcome: "unknown", why: UNCLEAR };
  return { outcome, why };
}
