import type { LeftAlone } from "@agentpack/core";
import { foldersAbove, type RawPath } from "../files/raw-path.ts";
import type { Difference } from "../objects/compare.ts";
import type { Side } from "./stored.ts";

type Reason = LeftAlone["reason"];

export interface Rules {
  selected(path: RawPath): boolean;
  reserved(path: RawPath): boolean;
  excluded(path: RawPath): boolean;
  secret(path: RawPath): boolean;
  ignoredToo: boolean;
  /** Files and folders that were ignored before an earlier restore. */
  onceIgnored: Set<RawPath>;
  /** In an undo: the paths that the restore changed, and the content that it wrote. */
  undoes: Map<RawPath, string | null> | null;
}

interface Decisions {
  /** From the worktree (`before`) to the snapshot (`after`). */
  changes: Difference[];
  leftAlone: Map<RawPath, Reason>;
  /** Whether a file that is wanted lies in an ignored folder, which `now` did not look into. */
  needsIgnoredFolders: boolean;
}

/** Finds the skipped file or folder that covers a path. */
function skipsOf(side: Side): (path: RawPath) => Side["skipped"][number] | undefined {
  const skipped = new Map(side.skipped.map((file) => [file.path, file]));
  if (skipped.size === 0) return () => undefined;
  return (path) => skipped.get([...foldersAbove(path), path].find((part) => skipped.has(part)) ?? "");
}

/** Decides, path by path, what turns `now` into `then`. What a side skipped is unknown, and never taken for absent. */
export function decide(now: Side, then: Side, rules: Rules): Decisions {
  const [skippedNow, skippedThen] = [skipsOf(now), skipsOf(then)];
  const [ignoredNow, ignoredThen] = [new Set(now.ignored), new Set(then.ignored)];
  const decisions: Decisions = { changes: [], leftAlone: new Map(), needsIgnoredFolders: false };
  const { leftAlone } = decisions;

  function objection({ path, before, after }: Difference): Reason | null {
    if (rules.reserved(path)) return "reserved";
    if (rules.excluded(path)) return "excluded";
    if (rules.secret(path)) return "secret";
    if (after) return !rules.ignoredToo && (ignoredNow.has(path) || ignoredThen.has(path)) ? "ignored" : null;
    if ([...foldersAbove(path), path].some((part) => rules.onceIgnored.has(part))) return "ignored";
    // The one ignored file that may go is one that the undone restore made, and that nobody has changed since.
    return ignoredNow.has(path) && rules.undoes?.get(path) !== before?.oid ? "ignored" : null;
  }

  if (!rules.undoes) {
    for (const { path, reason } of then.skipped)
      if (reason !== "ignored" && rules.selected(path)) leftAlone.set(path, "not-in-checkpoint");
    for (const { path, reason } of now.skipped) if (rules.selected(path)) leftAlone.set(path, reason);
  }
  for (const path of rules.undoes?.keys() ?? new Set([...now.leaves.keys(), ...then.leaves.keys()])) {
    const difference = { path, before: now.leaves.get(path), after: then.leaves.get(path) };
    const { before, after } = difference;
    const unsaved = before ? undefined : skippedNow(path);
    if (!unsaved && before?.oid === after?.oid && before?.mode === after?.mode) continue;
    const unknown = after ? undefined : skippedThen(path);
    if (!rules.selected(path)) {
      if (!unsaved && !unknown) leftAlone.set(path, "not-selected");
    } else if (unsaved) {
      leftAlone.set(unsaved.path, unsaved.reason);
      decisions.needsIgnoredFolders ||= rules.ignoredToo && unsaved.reason === "ignored-folder";
    } else if (unknown) {
      leftAlone.set(unknown.path, unknown.reason === "ignored" ? "ignored" : "not-in-checkpoint");
    } else {
      const reason = objection(difference);
      if (reason) leftAlone.set(path, reason);
      else decisions.changes.push(difference);
    }
  }
  return decisions;
}
