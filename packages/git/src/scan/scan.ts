import { randomBytes } from "node:crypto";
import type { Place, Scan } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { objectId } from "../objects/id.ts";
import { buildTrees, type Leaf, LINK, OPAQUE, type Trees } from "../objects/tree.ts";
import { changesUpTo, saveManifest } from "./manifests.ts";
import { survey } from "./survey.ts";
import type { Listing } from "./walk.ts";

const standIn = (path: string, state: string | Buffer): Leaf => ({
  path,
  mode: OPAQUE,
  oid: objectId("blob", Buffer.from(state)),
});

/** The manifest: trees of all that the fingerprint covers. Its root's id is the fingerprint. */
export const manifestOf = (listing: Listing): Trees => buildTrees(manifestLeaves(listing));

export function manifestLeaves({ entries, repositories, hidden }: Listing): Leaf[] {
  const leaves: Leaf[] = [];
  for (const entry of entries) {
    if (!entry.counts || entry.problem === "gone") continue;
    // No write leaves the ctime as it was, so that stands in for content which cannot be read.
    if (entry.problem) leaves.push(standIn(entry.path, [entry.size, entry.ino, entry.mtimeMs, entry.ctimeMs].join()));
    else leaves.push(entry);
  }
  for (const { path, head } of repositories) leaves.push(standIn(`${path}/.git`, head ?? ""));
  // Nothing tells whether a file in a closed folder changed, so such a folder never looks the same twice.
  for (const path of hidden) leaves.push(standIn(path, randomBytes(16)));
  return leaves;
}

export async function scan(place: Place): Promise<Scan> {
  const listing = await survey(place);
  return scanOf(place, manifestOf(listing), listing);
}

export function scanOf(place: Place, manifest: Trees, { entries }: Listing): Scan {
  return {
    fingerprint: manifest.root,
    changedSince: changesUpTo(place, manifest),
    files: () =>
      entries
        .filter(({ counts, ignored, problem, mode }) => counts && !ignored && !problem && mode !== LINK)
        .map(({ path, size, oid }) => ({ path: toText(path), size, content: oid })),
    save: async () =>
      saveManifest(place, manifest).then(
        () => true,
        () => false,
      ),
  };
}
