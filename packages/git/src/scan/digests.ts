import type { FileDigest, Place } from "@agentpack/core";
import { digestFiles } from "../files/digest.ts";
import { toRaw } from "../files/raw-path.ts";
import { isReserved } from "../files/resolve.ts";
import { LINK } from "../objects/tree.ts";
import type { Entry } from "./look.ts";
import { openMemo } from "./memo.ts";

/** Digests of files. One whose object id the scan knows is read only if no file with that content was read before. */
export async function digestScanned(place: Place, entries: Entry[], paths: string[]): Promise<(FileDigest | null)[]> {
  const wanted = new Map(paths.filter((path) => !isReserved(path)).map((path) => [toRaw(path), path]));
  const memo = openMemo<FileDigest>(place, "sums");
  const digests = new Map<string, FileDigest | null>();
  const scanned = new Set<string>();
  for (const { path: raw, oid, mode, problem } of entries) {
    const path = wanted.get(raw);
    if (path === undefined || !oid || problem || mode === LINK) continue;
    scanned.add(oid);
    const digest = memo.get(oid);
    if (digest) digests.set(path, digest);
  }
  const rest = paths.filter((path) => !digests.has(path));
  // The key comes from the very bytes that were digested: the file may have changed since the scan.
  const learned: [string, FileDigest][] = [];
  const read = await digestFiles(place, rest, (oid, digest) => {
    if (scanned.has(oid) && !memo.get(oid)) learned.push([oid, digest]);
  });
  memo.add(learned);
  for (const [index, path] of rest.entries()) digests.set(path, read[index] ?? null);
  return paths.map((path) => digests.get(path) ?? null);
}
