import { byPath, foldersAbove, type RawPath } from "../files/raw-path.ts";
import { idOfWhole, objectHeader } from "./id.ts";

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

function treeText(entries: Leaf[]): string {
  let hex = "";
  for (const { oid } of entries) hex += oid;
  const oids = Buffer.from(hex, "hex").toString("latin1");
  let text = "";
  let at = 0;
  for (const { mode, path } of entries) {
    text += `${mode} ${path}\0${oids.slice(at, at + OID_BYTES)}`;
    at += OID_BYTES;
  }
  return text;
}

/** One tree in git's format. The entries' paths are bare names, in git's order. */
export const encodeTree = (entries: Leaf[]): Buffer => Buffer.from(treeText(entries), "latin1");

/** A tree's entries as they are stored, one character per byte. Equal entries are equal strings. */
export function splitTree(tree: Buffer): string[] {
  const text = tree.toString("latin1");
  const records: string[] = [];
  for (let at = 0; at < text.length; ) {
    const space = text.indexOf(" ", at);
    const end = text.indexOf("\0", space);
    if (space < 0 || end < 0 || end + OID_BYTES >= text.length) throw new Error("not a tree");
    records.push(text.slice(at, end + 1 + OID_BYTES));
    at = end + 1 + OID_BYTES;
  }
  return records;
}

export function decodeEntry(record: string): Leaf {
  const space = record.indexOf(" ");
  const oid = Buffer.from(record.slice(-OID_BYTES), "latin1").toString("hex");
  return { mode: record.slice(0, space), path: record.slice(space + 1, -OID_BYTES - 1), oid };
}

export const decodeTree = (tree: Buffer): Leaf[] => splitTree(tree).map(decodeEntry);

interface Tree {
  oid: string;
  bytes: Buffer;
}

function hashTree(entries: Leaf[]): Tree {
  const text = treeText(entries);
  const header = objectHeader("tree", text.length);
  const object = Buffer.from(header + text, "latin1");
  return { oid: idOfWhole(object), bytes: object.subarray(header.length) };
}

/** Sorting whole paths by their bytes puts each tree in git's order. `known` holds trees by prefix, and gains the rest. */
function assemble(leaves: Leaf[], known?: Map<RawPath, Tree>): Trees {
  const sorted = leaves.toSorted(byPath);
  const objects = new Map<string, Buffer>();
  let next = 0;

  function build(prefix: RawPath): string {
    let tree = known?.get(prefix);
    const entries: Leaf[] = [];
    for (let leaf = sorted[next]; leaf?.path.startsWith(prefix); leaf = sorted[next]) {
      const slash = leaf.path.indexOf("/", prefix.length);
      if (slash < 0) {
        if (!tree) entries.push({ path: leaf.path.slice(prefix.length), mode: leaf.mode, oid: leaf.oid });
        next++;
      } else {
        const oid = build(leaf.path.slice(0, slash + 1));
        if (!tree) entries.push({ path: leaf.path.slice(prefix.length, slash), mode: FOLDER, oid });
      }
    }
    tree ??= hashTree(entries);
    known?.set(prefix, tree);
    objects.set(tree.oid, tree.bytes);
    return tree.oid;
  }

  return { root: build(""), objects };
}

/** Hashes files into trees, in memory. */
export const buildTrees = (leaves: Leaf[]): Trees => assemble(leaves);

/** The trees of two lists that share most of their leaves. A folder that is the same in both is hashed once. */
export function buildTreePair(first: Leaf[], second: Leaf[]): [Trees, Trees] {
  const known = new Map<RawPath, Tree>();
  const trees = assemble(first, known);
  if (first.length === second.length && first.every((leaf, index) => leaf === second[index])) return [trees, trees];
  const unshared = new Set(first);
  for (const leaf of second) if (!unshared.delete(leaf)) unshared.add(leaf);
  known.delete("");
  for (const { path } of unshared) for (const folder of foldersAbove(path)) known.delete(`${folder}/`);
  return [trees, assemble(second, known)];
}
