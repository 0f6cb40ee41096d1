import type { HistoryStart, PathHistory, Place } from "@agentpack/core";
import { type RawPath, toText } from "../files/raw-path.ts";
import { isReserved } from "../files/resolve.ts";
import { isCommitId, readHead } from "./head.ts";
import { AUTO_MERGE, isRebasing, mergeHeads } from "./merging.ts";
import { git, records } from "./native.ts";

const shown = (paths: RawPath[]) => [...new Set(paths.map(toText))].filter((path) => !isReserved(path)).sort();

/** What differs between two commits. A null side is the time before the first commit. */
async function between(root: string, ...sides: [string | null, string | null]): Promise<RawPath[] | null> {
  const trees = sides.filter((side) => side !== null);
  const output = await git(root, [trees.length === 2 ? "diff-tree" : "ls-tree", "-r", "-z", "--name-only", ...trees]);
  return output === null ? null : records(output);
}

/** The files that differ from HEAD and are just as `side` has them. */
async function takenFrom(root: string, side: string): Promise<RawPath[] | null> {
  // `git diff` may write the index, and without line counts `diff-index` also lists files that were only touched.
  const [theirs, edits] = await Promise.all([
    between(root, "HEAD", side),
    git(root, ["diff-index", "-z", "--numstat", side, "--"]),
  ]);
  if (theirs === null || edits === null) return null;
  const edited = new Set(records(edits).map((record) => record.replace(/^\S+\t\S+\t/, "")));
  return theirs.filter((path) => !edited.has(path));
}

async function incomingPaths(root: string, gitDir: string): Promise<RawPath[] | null> {
  const heads = mergeHeads(gitDir);
  if (heads.length === 0 && !isRebasing(gitDir)) return [];
  const [merged, ...sides] = await Promise.all([AUTO_MERGE, ...heads].map((side) => takenFrom(root, side)));
  return sides.includes(null) ? null : [merged, ...sides].flatMap((paths) => paths ?? []);
}

export async function historySince(place: Place, start: HistoryStart): Promise<PathHistory | null> {
  if (!place.git) return { moved: [], committed: [], incoming: [] };
  if (start.head !== null && !isCommitId(start.head)) return null;
  const { root, git: folders } = place;
  const now = await readHead(place);
  const still = start.head === null ? now.head === null : now.head?.startsWith(start.head);
  const [incoming, moved, committed] = await Promise.all([
    incomingPaths(root, folders.dir),
    still ? [] : between(root, start.head, now.head),
    still && !start.left
      ? []
      : import("./committed.ts").then((module) => module.committedPaths(root, folders.dir, start, now)),
  ]);
  if (!incoming || !moved || !committed) return null;
  return { moved: shown(moved), committed: shown(committed), incoming: shown(incoming) };
}
