import { relative, sep } from "node:path";
import { structuredPatch } from "diff";
import type { FileChange } from "./types.ts";

export interface ChangePreview {
  /** From the given folder, with `/`. */
  path: string;
  action: "create" | "update" | "delete";
  /** Unified. */
  diff: string;
}

export function preview({ path: file, before, after }: FileChange, root: string): ChangePreview {
  const path = relative(root, file).replaceAll(sep, "/");
  const { hunks } = structuredPatch(path, path, before ?? "", after ?? "", "", "", { context: 2 });
  const range = (start: number, length: number) => `${length === 0 ? start - 1 : start},${length}`;
  const lines = [
    `--- ${before === null ? "/dev/null" : path}`,
    `+++ ${after === null ? "/dev/null" : path}`,
    ...hunks.flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]),
  ];
  return { path, action: before === null ? "create" : after === null ? "delete" : "update", diff: lines.join("\n") };
}
