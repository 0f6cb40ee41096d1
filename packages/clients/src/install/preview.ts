import { relative, sep } from "node:path";
import { createRedactor } from "@agentpack/core";
import { structuredPatch } from "diff";
import { maskFile } from "../inspect/mask.ts";
import type { FileChange } from "./types.ts";

export interface ChangePreview {
  /** From the given folder, with `/`. */
  path: string;
  action: "create" | "update" | "delete";
  /** Unified. */
  diff: string;
}

const STRING = /"((?:\\.|[^"\\])*)"/g;
const OUR_WORDS = ["command", "mcp", "local", "stdio"];

/** Agents read previews too, so of the user's own settings only the keys are shown. What we add or remove is in full. */
function masked(path: string, before: string, after: string): [string, string] {
  if (!/\.(?:jsonc?|toml)$/.test(path)) {
    const redact = createRedactor({ environment: {}, names: [], patterns: [] });
    return [redact(before), redact(after)];
  }
  const [old, now] = [before, after].map(
    (text) => new Set(Array.from(text.matchAll(STRING), ([, value = ""]) => value)),
  ) as [Set<string>, Set<string>];
  const ours = new Set([...OUR_WORDS, ...[...old, ...now].filter((value) => old.has(value) !== now.has(value))]);
  return [maskFile(path, before, ours), maskFile(path, after, ours)];
}

export function preview({ path: file, before, after }: FileChange, root: string): ChangePreview {
  const path = relative(root, file).replaceAll(sep, "/");
  const { hunks } = structuredPatch(path, path, ...masked(path, before ?? "", after ?? ""), "", "", { context: 2 });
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
