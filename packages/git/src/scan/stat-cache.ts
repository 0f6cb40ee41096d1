import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import type { RawPath } from "../files/raw-path.ts";
import { scratchName, sweepScratch } from "../objects/scratch.ts";
import type { Entry } from "./look.ts";
import { cacheFile } from "./memo.ts";

// The file: SHA-1 of the rest, format, count; per entry size, inode, mtime and ctime; the object ids; the folders' and
// then the entries' paths.
const FORMAT = 2;
const SUM = 20;
const HEADER = SUM + 8;
const STATS = 32;
const OID = 20;
// Both in bytes hashed.
const OPEN_COST = 16_384;
const ROW_COST = 16;

const checksum = (file: Buffer) => createHash("sha1").update(file.subarray(SUM)).digest();

interface StatCache {
  /** The entry's object id, if the file is provably the one that was hashed. */
  lookUp(entry: Entry): string | undefined;
  /** All the object ids that it has. */
  oids: string[];
  /** The folders that its files lie in, at any depth, each with a closing `/`. */
  folders: ReadonlySet<RawPath>;
}

function foldersOf(paths: RawPath[]): Set<RawPath> {
  const folders = new Set<RawPath>();
  for (const path of paths) {
    let folder = path.slice(0, path.lastIndexOf("/") + 1);
    for (; folder && !folders.has(folder); folder = folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1)) {
      folders.add(folder);
    }
  }
  return folders;
}

export function loadStatCache(place: Place): StatCache {
  const empty: StatCache = { lookUp: () => undefined, oids: [], folders: new Set() };
  const file = attempt(() => readFileSync(cacheFile(place, "stat")));
  if (!file || file.length < HEADER || !checksum(file).equals(file.subarray(0, SUM))) return empty;
  if (file.readUInt32LE(SUM) !== FORMAT) return empty;
  const size = file.readUInt32LE(SUM + 4);
  const stats = new DataView(file.buffer, file.byteOffset + HEADER, size * STATS);
  const pathsAt = HEADER + size * (STATS + OID);
  const hex = file.toString("hex", HEADER + size * STATS, pathsAt);
  const oids: string[] = [];
  for (let row = 0; row < size; row++) oids.push(hex.slice(row * OID * 2, (row + 1) * OID * 2));
  const names = file.toString("latin1", pathsAt).split("\0");
  const paths = names.splice(names.length - size);
  let rows: Map<RawPath, number> | undefined;
  let next = 0;
  return {
    oids,
    folders: new Set(names),
    lookUp(entry) {
      // The rows are in the walk's order, so only a file that came or went calls for an index.
      if (paths[next] !== entry.path) rows ??= new Map(paths.map((path, row) => [path, row]));
      const row = rows ? rows.get(entry.path) : next++;
      if (row === undefined) return undefined;
      const same =
        stats.getFloat64(row * STATS) === entry.size &&
        stats.getFloat64(row * STATS + 8) === entry.ino &&
        stats.getFloat64(row * STATS + 16) === entry.mtimeMs &&
        stats.getFloat64(row * STATS + 24) === entry.ctimeMs;
      return same ? oids[row] : undefined;
    },
  };
}

function encode(entries: Entry[]): Buffer {
  const files = entries.map((entry) => entry.path);
  const paths = [...foldersOf(files), ...files].join("\0");
  const oidsAt = HEADER + entries.length * STATS;
  const file = Buffer.alloc(oidsAt + entries.length * OID + paths.length);
  file.writeUInt32LE(FORMAT, SUM);
  file.writeUInt32LE(entries.length, SUM + 4);
  const stats = new DataView(file.buffer, file.byteOffset + HEADER);
  entries.forEach((entry, row) => {
    stats.setFloat64(row * STATS, entry.size);
    stats.setFloat64(row * STATS + 8, entry.ino);
    stats.setFloat64(row * STATS + 16, entry.mtimeMs);
    stats.setFloat64(row * STATS + 24, entry.ctimeMs);
  });
  file.write(entries.map((entry) => entry.oid).join(""), oidsAt, "hex");
  file.write(paths, oidsAt + entries.length * OID, "latin1");
  checksum(file).copy(file);
  return file;
}

/**
 * An edit within the same tick of the file system's clock would leave the timestamps as they are. So a hash is kept
 * only if that tick was over before the file was read. Whole seconds give away a clock as coarse as two of them.
 */
export const settled = (entry: Pick<Entry, "mtimeMs" | "ctimeMs">, now: number): boolean =>
  Math.max(entry.mtimeMs, entry.ctimeMs) < now - (entry.ctimeMs % 1000 === 0 || entry.mtimeMs % 1000 === 0 ? 2000 : 20);

/** In a large worktree, hashing a few small files at every scan costs less than writing the whole cache anew. */
const worthWriting = (known: Entry[], fresh: Entry[]) =>
  fresh.reduce((cost, entry) => cost + OPEN_COST + entry.size, 0) > known.length * ROW_COST;

/**
 * Call before reading any file, and call the result with those of `entries` that have been hashed since.
 * Neither fails, since a pack that cannot be written still scans.
 */
export function beginCacheUpdate(place: Place, entries: Entry[]): (hashed: Entry[]) => void {
  const known = entries.filter(({ oid }) => oid);
  const file = cacheFile(place, "stat");
  const scratch = join(dirname(file), scratchName());
  let now: number;
  try {
    // Not recursive: looking at a folder must not give it a pack.
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { mode: 0o700 });
    sweepScratch(dirname(file));
    writeFileSync(scratch, "", { mode: 0o600, flag: "wx" });
    // A network file system has a clock of its own.
    now = Math.min(Date.now(), statSync(scratch).mtimeMs);
  } catch {
    return () => {};
  }
  return (hashed) => {
    const fresh = hashed.filter((entry) => !entry.problem && settled(entry, now));
    try {
      try {
        if (!worthWriting(known, fresh)) return;
        const kept = new Set(known.concat(fresh));
        writeFileSync(scratch, encode(entries.filter((entry) => kept.has(entry))), { mode: 0o600 });
        renameSync(scratch, file);
      } finally {
        rmSync(scratch, { force: true });
      }
    } catch {
      // The next scan hashes these files again.
    }
  };
}
