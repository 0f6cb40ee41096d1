import type { EventOf, Payload } from "./events/all.ts";
import type { Part } from "./events/evidence.ts";
import { isWithin } from "./scope.ts";

type EvidenceEvent = EventOf<"evidence">;
type Run = Payload<"evidence">;

/** Oldest first, like its input. */
export function latestOfEachFamily(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const latest = new Set(new Map(evidence.map((event) => [event.family ?? "other", event])).values());
  return evidence.filter((event) => latest.has(event));
}

export const seenLive = ({ origin }: { origin?: string }): boolean => origin === "run" || origin === "hook";

/** A check is a folder, a runner, its arguments and its variable prefixes, whatever pipes stood around it. */
export function checkKey({ family, dir = ".", check, command }: Run): string {
  return JSON.stringify([family, dir, check ? [check.runner, check.args, check.env] : command]);
}

/** Whether a run left out nothing in its folder. Only tests are narrowed by what they name: `mypy src` is whole. */
export const isWhole = ({ family, check, covers }: Run): boolean =>
  covers?.whole ?? !(check?.filtered || (family === "test" && check?.narrowed));

const asTyped = ({ check, dir = "." }: Run): Part[] => (check ? [{ ...check, dir }] : []);
const partsOf = (run: Run): Part[] => run.covers?.parts ?? asTyped(run);

/** Another settings file may mean another suite. */
const settingsOf = ({ args = [] }: Part): string | undefined =>
  /(?:^| )(?:--config|-c)[ =](?:\.\/)?(?!(?:vitest|jest|vite|playwright)\.config\.\w+(?: |$))(\S+)/.exec(
    args.join(" "),
  )?.[1];

export function partCovers(wide: Part, narrow: Part): boolean {
  if (wide.runner !== narrow.runner) return false;
  if (wide.dir === narrow.dir && String(wide.args ?? "") === String(narrow.args ?? "")) return true;
  if (wide.filtered || settingsOf(wide) !== settingsOf(narrow)) return false;
  if (!wide.narrowed) return isWithin(narrow.dir, wide.dir);
  return narrow.paths?.every((path) => wide.paths?.some((named) => isWithin(path, named))) ?? false;
}

/** Whether one run ran all that another did, however each was spelled. */
export function covers(wide: Run, narrow: Run): boolean {
  if (wide.family !== narrow.family) return false;
  if (checkKey(wide) === checkKey(narrow)) return true;
  if (!narrow.check) return wide.command === narrow.command;
  const own = partsOf(wide);
  const within = (parts: Part[]) => parts.every((part) => own.some((one) => partCovers(one, part)));
  if (within(partsOf(narrow)) || within(asTyped(narrow))) return true;
  const { tools } = wide.covers ?? {};
  if (!tools || !isWhole(wide) || !isWithin(narrow.dir ?? ".", wide.dir ?? ".")) return false;
  // What a task runner ran in a monorepo's packages is known only from its output.
  return partsOf(narrow).every((part) => tools.includes(part.runner) && !settingsOf(part));
}

/** Someone's word does not undo what was seen, and neither does a run on other files. */
export const answers = (pass: EvidenceEvent, failure: EvidenceEvent): boolean =>
  pass.outcome === "passed" &&
  !pass.aside &&
  (seenLive(pass) || !seenLive(failure)) &&
  (pass.worktree === failure.worktree || !seenLive(failure)) &&
  covers(pass, failure);

/** The failures that no later pass has answered, by the ledger alone. The verdict also looks at the files. */
export function standingFailures(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const failed = new Map<string, EvidenceEvent>();
  for (const event of evidence) {
    if ((event.family ?? "other") === "other" || event.aside) continue;
    if (event.outcome === "failed") failed.set(`${event.worktree} ${seenLive(event)} ${checkKey(event)}`, event);
    else for (const [key, failure] of failed) if (answers(event, failure)) failed.delete(key);
  }
  const standing = new Set(failed.values());
  return evidence.filter((event) => standing.has(event));
}

/** The runs that a verdict is likely to rest on, chosen without a look at the files. */
export function presentChecks(evidence: EvidenceEvent[]): EvidenceEvent[] {
  const checks = evidence.filter(({ command, family = "other" }) => command || family !== "other");
  const shown = new Set([
    ...latestOfEachFamily(checks),
    ...latestOfEachFamily(checks.filter((run) => run.outcome === "passed" && isWhole(run) && !run.aside)),
    ...standingFailures(checks),
    ...checks.filter(({ bought }) => bought),
  ]);
  return checks.filter((event) => shown.has(event));
}
