import { lstatSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "@agentpack/core";
import { onDisk } from "../files/raw-path.ts";
import { scratchName } from "../objects/scratch.ts";
import { settled } from "./stat-cache.ts";
import type { Listing } from "./walk.ts";

/** How far the file system's clock is behind ours, as a network's may be. */
function lagOf(place: Place): number {
  const scratch = join(place.packDir, "cache", scratchName());
  try {
    writeFileSync(scratch, "", { mode: 0o600, flag: "wx" });
    return Math.max(0, Date.now() - statSync(scratch).mtimeMs);
  } finally {
    rmSync(scratch, { force: true });
  }
}

/**
 * Whether nothing that a listing covers has been touched from `ts` until now. A file that came or went in that time has
 * left its mark on a folder. Everything is looked at again, since it may have changed while the listing was hashed.
 */
export function untouchedSince(place: Place, { entries, folders, hidden }: Listing, ts: string): boolean {
  try {
    const since = Date.parse(ts) - lagOf(place);
    const paths = [...folders, ...entries.filter(({ counts }) => counts).map(({ path }) => path)];
    return hidden.length === 0 && paths.every((path) => settled(lstatSync(onDisk(place.root, path)), since));
  } catch {
    return false;
  }
}
