import { byPath, type RawPath } from "../files/raw-path.ts";
import { objectId } from "./id.ts";

export const FILE = "100644";
export const EXECUTABLE = "100755";
export const LINK = "120000";
export const FOLDER = "40000";
/** Git's mode for a submodule. In a manifest it marks any state that is not a file's content. */
export const OPAQUE = "160000";

const OID_BYTES = 20;

export interface Leaf {
  path: RawPath;
  mode: string;
  oid: string;
}

export interface Trees {
  root: string;
  /** Each tree's bytes by its id, children before their parents. */
  objects: Map<string, Buffer>;
}

/** One tree in git's format. The entries' paths are bare names, in git's order. */
export function encodeTree(entries: Leaf[]): Buffer {
  const oids = Buffer.from(entries.map((entry) => entry.oid).join(""), "hex").toString("latin1");
  const lines = entries.map(
    ({ mode, path }, n) => `${mode} ${path}\0${oids.slice(n * OID_BYTES, (n + 1) * OID_BYTES)}`,
  );
  return Buffer.from(lines.join(""), "latin1");
}

export function decodeTree(tree: Buffer): Leaf[] {
  const entries: Leaf[] = [];
  for (let at = 0; at < tree.length; ) {
    const space = tree.indexOf(32, at);
    const end = tree.indexOf(0, space);
    if (space < 0 || end < 0) throw new Error("not a tree");
    const mode = tree.toString("latin1", at, space);
    at = end + 1 + OID_BYTES;
    entries.push({ mode, path: tree.toString("latin1", space + 1, end), oid: tree.toString("hex", end + 1, at) });
  }
  return entries;
}

/** Hashes files into trees, in memory. Sorting whole paths by their bytes puts each tree in git's order. */
export function buildTrees(leaves: Leaf[]): Trees {
  const sorted = leaves.toSorted(byPath);
  const objects = new Map<string, Buffer>();
  let next = 0;

  function build(prefix: RawPath): string {
    const entries: Leaf[] = [];
    for (let leaf = sorted[next]; leaf?.path.startsWith(prefix); leaf = sorted[next]) {
      const slash = leaf.path.indexOf("/", prefix.length);
      if (slash < 0) {
        entries.push({ path: leaf.path.slice(prefix.length), mode: leaf.mode, oid: leaf.oid });
        next++;
      } else {
        const oid = build(leaf.path.slice(0, slash + 1));
        entries.push({ path: leaf.path.slice(prefix.length, slash), mode: FOLDER, oid });
      }
    }
    const tree = encodeTree(entries);
    const oid = objectId("tree", tree);
    objects.set(oid, tree);
    return oid;
  }

  return { root: build(""), objects };
}
