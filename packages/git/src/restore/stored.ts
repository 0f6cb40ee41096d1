import { AgentpackError, type Place } from "@agentpack/core";
import { foldersAbove, type RawPath } from "../files/raw-path.ts";
import { inParallel } from "../objects/parallel.ts";
import type { ObjectReader } from "../objects/read.ts";
import { decodeTree, EXECUTABLE, FILE, FOLDER, type Leaf, LINK } from "../objects/tree.ts";
import type { Meta } from "../snapshots/layout.ts";
import { insistOn, openSnapshot } from "../snapshots/open.ts";

/** One side of a restore: a snapshot, or what a snapshot of the worktree would hold. */
export interface Side extends Meta {
  leaves: Map<RawPath, Leaf>;
}

/** Bounds memory too: each file in flight is held whole. */
export const WIDTH = 8;

export async function readSide(place: Place, id: string, reader: ObjectReader): Promise<Side> {
  const { files, skipped, ignored } = await openSnapshot(place, id, reader);
  const malformed = () =>
    new AgentpackError(
      "damaged-snapshot",
      `Snapshot ${id} lists files that no folder could hold.`,
      "Pick another checkpoint from `agentpack checkpoint list`.",
    );
  const leaves = new Map<RawPath, Leaf>();
  const pending = [{ prefix: "", oid: files }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (const { path: name, mode, oid } of decodeTree(await insistOn(reader)("tree", next.oid))) {
      const path = next.prefix + name;
      if (mode === FOLDER) pending.push({ prefix: `${path}/`, oid });
      else if (leaves.has(path) || ![FILE, EXECUTABLE, LINK].includes(mode)) throw malformed();
      else leaves.set(path, { path, mode, oid });
    }
  }
  for (const path of leaves.keys()) if (foldersAbove(path).some((folder) => leaves.has(folder))) throw malformed();
  return { leaves, skipped, ignored };
}

/** Reads each file's content, and fails unless it fits its id. */
export function verify(reader: ObjectReader, leaves: (Leaf | undefined)[]): Promise<void> {
  const oids = new Set(leaves.flatMap((leaf) => leaf?.oid ?? []));
  return inParallel([...oids], async (oid) => void (await insistOn(reader)("blob", oid)), WIDTH);
}
