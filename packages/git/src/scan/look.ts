import { constants, lstatSync, readdirSync } from "node:fs";
import { pace } from "../files/pace.ts";
import { onDisk, type RawPath } from "../files/raw-path.ts";
import { EXECUTABLE, FILE, type Leaf, LINK } from "../objects/tree.ts";

/** A file or symbolic link. Its `oid` is empty until it is hashed. */
export interface Entry extends Leaf {
  size: number;
  ino: number;
  mtimeMs: number;
  ctimeMs: number;
  ignored: boolean;
  /** Whether the fingerprint covers it. */
  counts: boolean;
  /** Whether it lies in a submodule or nested repository. */
  nested: boolean;
  /** Why hashing gave no content. */
  problem: "gone" | "unreadable" | null;
}

/** What is at a path. The walk fills in what the ignore rules say of an entry. */
export type Sight = Entry | "folder" | "special";

/** A folder's names, and what is at each of them as far as that was seen. */
export interface Contents {
  names: RawPath[];
  sights: Sight[];
}

const { S_IFMT, S_IFDIR, S_IFLNK, S_IFREG } = constants;
const SLICE_MS = 5;

export function look(root: string, path: RawPath): Sight {
  const { mode: bits, size, ino, mtimeMs, ctimeMs } = lstatSync(onDisk(root, path));
  const type = bits & S_IFMT;
  if (type !== S_IFREG && type !== S_IFLNK) return type === S_IFDIR ? "folder" : "special";
  const mode = type === S_IFLNK ? LINK : bits & 0o100 ? EXECUTABLE : FILE;
  return {
    path,
    mode,
    oid: "",
    size,
    ino,
    mtimeMs,
    ctimeMs,
    ignored: false,
    counts: true,
    nested: false,
    problem: null,
  };
}

export const namesIn = (root: string, folder: RawPath): RawPath[] => readdirSync(onDisk(root, folder), "latin1");

/**
 * Does the walk's looking ahead of it, until `rules` are there. It enters only `likely` folders, so it stays out of
 * what is ignored. The keys are prefixes: empty for the top, else with a closing `/`.
 */
export async function lookAhead(
  root: string,
  likely: ReadonlySet<RawPath>,
  rules: Promise<unknown>,
): Promise<Map<RawPath, Contents>> {
  const seen = new Map<RawPath, Contents>();
  const pending = [""];
  const stop = () => pending.splice(0);
  rules.then(stop, stop);
  const work = pace(SLICE_MS);
  for (let prefix = pending.pop(); prefix !== undefined; prefix = pending.pop()) {
    try {
      const contents: Contents = { names: namesIn(root, prefix.slice(0, -1)), sights: [] };
      seen.set(prefix, contents);
      for (const name of contents.names) {
        const sight = look(root, prefix + name);
        contents.sights.push(sight);
        if (sight === "folder" && likely.has(`${prefix}${name}/`)) pending.push(`${prefix}${name}/`);
      }
    } catch {
      // The walk meets the same failure, and knows what it means.
    }
    if (work.due()) await work.rest();
  }
  return seen;
}
