import { text } from "./fields.ts";

/** What an edit did. Its texts are missing where the client does not give them. */
export interface Change {
  paths: unknown[];
  added?: unknown;
  removed?: unknown;
}

/** The lines that a diff or an `apply_patch` adds and removes. */
export function changedLines(diff: unknown): { added: string; removed: string } {
  const lines = (text(diff) ?? "").split(/\r?\n/).filter((line) => !/^(?:\+\+\+|---) /.test(line));
  const marked = (mark: string) => lines.flatMap((line) => (line.startsWith(mark) ? [line.slice(1)] : [])).join("\n");
  return { added: marked("+"), removed: marked("-") };
}

/** An `apply_patch`, with the files that it adds, changes, deletes, or moves from or to. */
export function patchChange(patch: unknown): Change {
  const headers = (text(patch) ?? "").matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return { paths: Array.from(headers, ([, path = ""]) => path.trim()), ...changedLines(patch) };
}

/** Several changes of one call as one. */
export const together = (changes: Change[]): Change => ({
  paths: changes.flatMap(({ paths }) => paths),
  added: changes.flatMap(({ added }) => text(added) ?? []).join("\n"),
  removed: changes.flatMap(({ removed }) => text(removed) ?? []).join("\n"),
});
