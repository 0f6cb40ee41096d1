import { text } from "./fields.ts";

/** What an edit did. Its texts are missing where the client does not give them. */
export interface Change {
  paths: unknown[];
  added?: unknown;
  removed?: unknown;
  /** The same by file, with the lines around it. */
  diffs?: { path: string; diff: string }[];
}

/** The lines that a diff or an `apply_patch` adds and removes. */
export function changedLines(diff: unknown): { added: string; removed: string } {
  const lines = (text(diff) ?? "").split(/\r?\n/).filter((line) => !/^(?:\+\+\+|---) /.test(line));
  const marked = (mark: string) => lines.flatMap((line) => (line.startsWith(mark) ? [line.slice(1)] : [])).join("\n");
  return { added: marked("+"), removed: marked("-") };
}

/** An `apply_patch`, with the files that it adds, changes, deletes, or moves from or to. */
export function patchChange(patch: unknown): Change {
  const sections = (text(patch) ?? "").split(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): /m).slice(1);
  const diffs = sections.map((diff) => ({ path: diff.split("\n", 1).join().trim(), diff: diff.replace(/.*/, "@@") }));
  return { paths: diffs.map(({ path }) => path), ...changedLines(patch), diffs };
}

/** A change to one file, with the diff of it that the client's result has. */
export function withDiff(change: Change, given: unknown, movedTo?: unknown): Change {
  const [path, diff] = [text(movedTo, ...change.paths), text(given)];
  return path && diff && !change.diffs?.length ? { ...change, diffs: [{ path, diff }] } : change;
}

/** Several changes of one call as one. */
export const together = (changes: Change[]): Change => ({
  paths: changes.flatMap(({ paths }) => paths),
  added: changes.flatMap(({ added }) => text(added) ?? []).join("\n"),
  removed: changes.flatMap(({ removed }) => text(removed) ?? []).join("\n"),
  diffs: changes.flatMap(({ diffs }) => diffs ?? []),
});
