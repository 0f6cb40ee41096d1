import type { RawPath } from "../files/raw-path.ts";
import { decodeEntry, FOLDER, type Leaf, splitTree } from "./tree.ts";

/** A path whose content or mode differs. The side that lacks it is undefined. */
export interface Difference {
  path: RawPath;
  before: Leaf | undefined;
  after: Leaf | undefined;
}

export const kindOf = ({ before, after }: Difference): "added" | "changed" | "removed" =>
  before && after ? "changed" : after ? "added" : "removed";

/** The entries that `other` lacks. A folder's key ends in `/`, so a file that became a folder is a removal and additions. */
function onlyIn(records: string[], other: string[], prefix: RawPath): Map<RawPath, Leaf> {
  const shared = new Set(other);
  const entries = new Map<RawPath, Leaf>();
  for (const record of records) {
    if (shared.has(record)) continue;
    const entry = decodeEntry(record);
    entry.path = prefix + entry.path + (entry.mode === FOLDER ? "/" : "");
    entries.set(entry.path, entry);
  }
  return entries;
}

/**
 * Finds the files that differ between two trees. It opens no folder that both share, and fails if `read` does.
 * A pair of folders is compared once, however many of the trees that it is asked about hold that pair.
 */
export function treeComparer(
  read: (oid: string) => Promise<Buffer>,
): (from: string, to: string) => Promise<Difference[]> {
  const known = new Map<string, Difference[]>();

  async function compare(prefix: RawPath, left: string | undefined, right: string | undefined): Promise<Difference[]> {
    const key = `${left}\0${right}\0${prefix}`;
    const found = known.get(key);
    if (found) return found;
    const leftRecords = left === undefined ? [] : splitTree(await read(left));
    const rightRecords = right === undefined ? [] : splitTree(await read(right));
    const earlier = onlyIn(leftRecords, rightRecords, prefix);
    const later = onlyIn(rightRecords, leftRecords, prefix);
    const differences: Difference[] = [];
    for (const path of new Set([...earlier.keys(), ...later.keys()])) {
      const before = earlier.get(path);
      const after = later.get(path);
      if (!path.endsWith("/")) differences.push({ path, before, after });
      else for (const inner of await compare(path, before?.oid, after?.oid)) differences.push(inner);
    }
    known.set(key, differences);
    return differences;
  }

  return async (from, to) => [...(await compare("", from, to))];
}
