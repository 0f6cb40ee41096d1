import { closeSync, constants, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";
import { attempt, checksum } from "@agentpack/core/internal";

/** Answers that took work. A key names all the content that its answer depends on, so none can go out of date. */
interface Memo<Value> {
  get(key: string): Value | undefined;
  /** Never fails, since a pack that cannot be written still scans. */
  add(entries: [key: string, value: Value][]): void;
}

/** Raise it whenever an answer would come out differently, as with a new rule for trees or digests. */
const VERSION = 1;
const SUM = 40;
const MAX_LINES = 16;
const APPEND = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NOFOLLOW;

/** A worktree's own file of this kind in `cache/`. */
export const cacheFile = (place: Place, kind: string): string =>
  join(place.packDir, "cache", `${kind}-${checksum(place.worktree).slice(0, 12)}`);

const linesOf = (file: string): string[] => attempt(() => readFileSync(file, "utf8").split("\n").slice(1)) ?? [];

/** Each line is a checksum and a list of entries. It stands alone, so writers need no lock and a torn one is skipped. */
export function openMemo<Value>(place: Place, kind: string): Memo<Value> {
  const file = cacheFile(place, kind);
  // Loaded late: most hooks find no memo of env files, and hash nothing else.
  const sumOf = (json: string) => process.getBuiltinModule("node:crypto").hash("sha1", `${kind} ${VERSION} ${json}`);
  const lines = linesOf(file);
  const saved = new Map<string, Value>(
    lines.flatMap((line) => (line.startsWith(sumOf(line.slice(SUM))) ? JSON.parse(line.slice(SUM)) : [])),
  );
  const used = new Map<string, Value>();
  let count = lines.length;

  function append(entries: [string, Value][]): void {
    // Not recursive: looking at a folder must not give it a pack.
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { mode: 0o700 });
    const json = JSON.stringify(entries);
    const fd = openSync(file, APPEND, 0o600);
    try {
      writeFileSync(fd, `\n${sumOf(json)}${json}`);
    } finally {
      closeSync(fd);
    }
  }

  return {
    get(key) {
      const value = used.get(key) ?? saved.get(key);
      if (value !== undefined) used.set(key, value);
      return value;
    },
    add(entries) {
      if (entries.length === 0) return;
      for (const [key, value] of entries) used.set(key, value);
      try {
        if (++count <= MAX_LINES) return append(entries);
        count = 1;
        rmSync(file, { force: true });
        append([...used]);
      } catch {
        // The next scan works them out again.
      }
    },
  };
}
