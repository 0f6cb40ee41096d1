import { statSync } from "node:fs";
import type { Place, SnapshotMatches, SnapshotSearch } from "@agentpack/core";
import { pace } from "../files/pace.ts";
import { toText } from "../files/raw-path.ts";
import { objectPath } from "../objects/loose.ts";
import { objectReader } from "../objects/read.ts";
import { objectsDir } from "../objects/shadow.ts";
import { decodeTree, FOLDER, LINK, OPAQUE } from "../objects/tree.ts";
import { decodeSnapshot } from "../snapshots/layout.ts";

const UNREAD = Symbol();

/** Reads each distinct file once, and each folder once for each place that it has. What gc takes meanwhile is unread. */
export async function searchSnapshots<Kind>(
  place: Place,
  snapshots: string[],
  search: SnapshotSearch<Kind>,
): Promise<SnapshotMatches<Kind>[]> {
  type Matches = Omit<SnapshotMatches<Kind>, "snapshot">;
  const dir = objectsDir(place);
  const blobs = new Map<string, Kind | null | typeof UNREAD>();
  const folders = new Map<string, Matches>();
  const work = pace();
  let allowance = search.maxBytes;
  const read = objectReader(place);

  async function judge(oid: string): Promise<Kind | null | typeof UNREAD> {
    const compressed = statSync(objectPath(dir, oid), { throwIfNoEntry: false })?.size ?? 0;
    if (allowance <= 0 || compressed > search.maxFileBytes) return UNREAD;
    const bytes = await read("blob", oid).catch(() => null);
    allowance -= bytes?.length ?? 0;
    if (work.due()) await work.rest();
    return bytes && bytes.length <= search.maxFileBytes ? search.byContent(bytes) : UNREAD;
  }

  async function inFolder(tree: string, prefix: string): Promise<Matches> {
    const known = folders.get(tree + prefix);
    if (known) return known;
    const entries = await read("tree", tree).then(decodeTree, () => null);
    const matches: Matches = { files: [], unread: entries ? 0 : 1 };
    for (const { mode, oid, path: name } of entries ?? []) {
      if (mode === FOLDER) {
        const inner = await inFolder(oid, `${prefix}${name}/`);
        for (const file of inner.files) matches.files.push(file);
        matches.unread += inner.unread;
      } else if (mode !== LINK && mode !== OPAQUE) {
        const path = toText(prefix + name);
        const named = search.byName(path);
        if (named === null && !blobs.has(oid)) blobs.set(oid, await judge(oid));
        const kind = named ?? blobs.get(oid) ?? null;
        if (kind === UNREAD) matches.unread++;
        else if (kind !== null) matches.files.push({ path, kind });
      }
    }
    folders.set(tree + prefix, matches);
    return matches;
  }

  const results: SnapshotMatches<Kind>[] = [];
  for (const snapshot of snapshots) {
    const layout = await read("commit", snapshot)
      .then((commit) => decodeSnapshot(commit, read))
      .catch(() => null);
    results.push({ snapshot, ...(layout ? await inFolder(layout.files, "") : { files: [], unread: 1 }) });
  }
  return results;
}
