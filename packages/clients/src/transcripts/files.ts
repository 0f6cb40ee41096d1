import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** Clients clear out old transcripts at any time, and a folder that cannot be read holds none for us. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The JSON Lines files in a folder, and up to `depth` folders below it. */
export function transcriptsIn(folder: string, depth: number): { file: string; written: number }[] {
  return (attempt(() => readdirSync(folder)) ?? []).flatMap((name) => {
    const file = join(folder, name);
    const found = attempt(() => statSync(file));
    if (found?.isDirectory()) return depth > 0 ? transcriptsIn(file, depth - 1) : [];
    return found?.isFile() && name.endsWith(".jsonl") ? [{ file, written: found.mtimeMs }] : [];
  });
}
