import { hash, randomBytes } from "node:crypto";
import type { FileChange, Place, Scan } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { objectId } from "../objects/id.ts";
import { hasObject } from "../objects/loose.ts";
import { buildTrees, type Leaf, LINK, OPAQUE, type Trees } from "../objects/tree.ts";
import { digestScanned } from "./digests.ts";
import { changesUpTo, manifestsDir, saveManifest } from "./manifests.ts";
import { openMemo } from "./memo.ts";
import { survey } from "./survey.ts";
import type { Listing } from "./walk.ts";

/** Every scan reads what is remembered, also one that compares nothing. */
const MAX_REMEMBERED_CHANGES = 1000;

const standIn = (path: string, state: string | Buffer): Leaf => ({
  path,
  mode: OPAQUE,
  oid: objectId("blob", Buffer.from(state)),
});

/** All that the fingerprint covers. The manifest is their trees, and its root's id is the fingerprint. */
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

/** Names a list of leaves in one hash, which is many times quicker than hashing its trees. */
function nameOf(leaves: Leaf[]): string {
  let text = "";
  for (const { mode, oid, path } of leaves) text += `${mode} ${oid}${path}\0`;
  return hash("sha1", text);
}

/** Builds the manifest only for content that was not seen lately, and compares a pair of manifests only once. */
export async function scan(place: Place): Promise<Scan> {
  const listing = await survey(place);
  const leaves = manifestLeaves(listing);
  let trees: Trees | undefined;
  let compare: Scan["changedSince"] | undefined;
  const manifest = () => (trees ??= buildTrees(leaves));
  const memo = openMemo<string>(place, "trees");
  const name = nameOf(leaves);
  const fingerprint = memo.get(name) ?? manifest().root;
  if (trees) memo.add([[name, fingerprint]]);

  async function changedSince(earlier: string): Promise<FileChange[] | null> {
    if (earlier === fingerprint) return [];
    const pair = `${earlier} ${fingerprint}`;
    const known = memo.get(pair);
    if (known && hasObject(manifestsDir(place), earlier)) return JSON.parse(known);
    compare ??= changesUpTo(place, manifest());
    const changes = await compare(earlier);
    if (changes && changes.length <= MAX_REMEMBERED_CHANGES) memo.add([[pair, JSON.stringify(changes)]]);
    return changes;
  }

  return { fingerprint, changedSince, ...contentOf(place, manifest, listing) };
}

/** The scan of a listing whose manifest is built already. */
export function scanOf(place: Place, manifest: Trees, listing: Listing): Scan {
  const changedSince = changesUpTo(place, manifest);
  return { fingerprint: manifest.root, changedSince, ...contentOf(place, () => manifest, listing) };
}

function contentOf(place: Place, manifest: () => Trees, listing: Listing): Omit<Scan, "fingerprint" | "changedSince"> {
  const { entries } = listing;
  return {
    unchangedSince: async (ts) => (await import("./unchanged.ts")).untouchedSince(place, listing, ts),
    digest: (paths) => digestScanned(place, entries, paths),
    files: () =>
      entries
        .filter(({ counts, ignored, problem, mode }) => counts && !ignored && !problem && mode !== LINK)
        .map(({ path, size, oid }) => ({ path: toText(path), size, content: oid })),
    save: async () =>
      saveManifest(place, manifest()).then(
        () => true,
        () => false,
      ),
  };
}
