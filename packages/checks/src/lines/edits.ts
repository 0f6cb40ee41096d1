import { among } from "./flags.ts";
import { movesContent } from "./moves.ts";
import type { Reading } from "./reading.ts";
import type { Run } from "./run.ts";
import type { Step } from "./shell/walk.ts";

const ONLY_READ = `cd pushd popd export unset set echo printf true false : exit wait sleep pwd date test [ ls cat head
  tail tee grep egrep rg wc sort uniq cut tr jq`.replace(/\s+/g, " ");
/** These are often given globs or patches, so the line need not spell out the files that they change. */
const EDIT_UNNAMED = "sed perl patch cp mv rm";

type Edits = NonNullable<Reading["editsFirst"]>;

function editsOf(step: Step, runs: Run[]): Edits | null {
  if (movesContent(step) || runs.some(({ formats, dry }) => formats && !dry)) return "any";
  if (step.program === "" || runs.some(({ family }) => family !== "other")) return null;
  const looks =
    among(ONLY_READ, step.program) || (step.program === "git" && among("status diff log show", step.words[1] ?? ""));
  if (looks) return step.place.stdout === "hidden" ? "named" : null;
  return among(EDIT_UNNAMED, step.program) ? "any" : "named";
}

/** What a line may have edited before its checks began. Null where it may also edit between or after them. */
export function editsFirst(ran: { step: Step; runs: Run[] }[]): Reading["editsFirst"] {
  const checks = ran.flatMap(({ runs }, at) => (runs.some(({ family }) => family !== "other") ? at : []));
  const [first = -1, last = -1] = [checks[0], checks.at(-1)];
  const edits = ran.map(({ step, runs }) => editsOf(step, runs));
  // The first of several checks may itself be a fixer.
  const inTime = (at: number) => at <= first && at < last && !ran[at]?.step.place.detached;
  if (!edits.some(Boolean) || edits.some((edit, at) => edit && !inTime(at))) return null;
  return edits.includes("any") ? "any" : "named";
}
