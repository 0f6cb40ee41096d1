import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "@agentpack/core/internal";

/** The files that `fit` in a folder, and up to `depth` folders below it. */
export function transcriptsIn(folder: string, depth: number, fit = /\.jsonl$/): { file: string; written: number }[] {
  const names = new Set(attempt(() => readdirSync(folder)));
  return [...names].flatMap((name) => {
    // While both are there, the plain one is the later.
    if (name.endsWith(".zst") && names.has(name.slice(0, -4))) return [];
    const file = join(folder, name);
    const found = attempt(() => statSync(file));
    if (found?.isDirectory()) return depth > 0 ? transcriptsIn(file, depth - 1, fit) : [];
    return found?.isFile() && fit.test(name) ? [{ file, written: found.mtimeMs }] : [];
  });
}
