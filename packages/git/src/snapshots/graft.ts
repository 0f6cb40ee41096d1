import type { RawPath } from "../files/raw-path.ts";
import { objectId } from "../objects/id.ts";
import { decodeEntry, encodeTree, FOLDER, type Leaf, splitTree } from "../objects/tree.ts";

/** What each path becomes. Null removes it, with all that is under it. No path lies under another. */
export type Grafts = Map<RawPath, Leaf | null>;

const nameOf = (record: string) => record.slice(record.indexOf(" ") + 1, -21);
const isFolder = (record: string) => record.startsWith(`${FOLDER} `);
const sortKey = (record: string) => (isFolder(record) ? `${nameOf(record)}/` : nameOf(record));
const recordOf = (leaf: Leaf) => encodeTree([leaf]).toString("latin1");

/** Changes a stored tree, reading only the folders on the way. `trees` are the new ones, children first. */
export function graft(base: string, grafts: Grafts, read: (oid: string) => Buffer): { root: string; trees: Buffer[] } {
  const trees: Buffer[] = [];

  function keep(tree: Buffer): string {
    trees.push(tree);
    return objectId("tree", tree);
  }

  function rewrite(oid: string | null, prefix: RawPath, paths: RawPath[]): Buffer {
    const records = oid ? splitTree(read(oid)) : [];
    for (const name of new Set(paths.map((path) => path.slice(prefix.length).replace(/\/.*/s, "")))) {
      const at = records.findIndex((record) => nameOf(record) === name);
      const [old] = at < 0 ? [] : records.splice(at, 1);
      let leaf = grafts.get(prefix + name);
      if (leaf === undefined) {
        const folder = `${prefix}${name}/`;
        const under = paths.filter((path) => path.startsWith(folder));
        const tree = rewrite(old && isFolder(old) ? decodeEntry(old).oid : null, folder, under);
        leaf = tree.length > 0 ? { path: name, mode: FOLDER, oid: keep(tree) } : null;
      }
      if (!leaf) continue;
      const record = recordOf({ ...leaf, path: name });
      const key = sortKey(record);
      records.splice(records.findLastIndex((other) => sortKey(other) < key) + 1, 0, record);
    }
    return Buffer.from(records.join(""), "latin1");
  }

  return { root: keep(rewrite(base, "", [...grafts.keys()])), trees };
}
