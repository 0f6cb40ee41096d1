import { AgentpackError, type DiffOptions, type FileDiff, type Place } from "@agentpack/core";
import { errno, isMissing } from "../errno.ts";
import { byPath, foldersAbove, type RawPath, toText } from "../files/raw-path.ts";
import { kindOf, treeComparer } from "../objects/compare.ts";
import { buildTrees, type Leaf } from "../objects/tree.ts";
import { contentOf, currentBytes, surveyForSnapshot } from "./content.ts";
import { objectReader } from "./isomorphic.ts";
import type { Layout } from "./layout.ts";
import { insistOn, openSnapshot } from "./open.ts";
import { pairRenames } from "./renames.ts";

interface Side extends Layout {
  /** Trees that are in memory only. */
  trees?: Map<string, Buffer>;
}

async function worktreeSide(place: Place, options: DiffOptions): Promise<Side> {
  const { held, skipped, ignored } = contentOf(await surveyForSnapshot(place, options), options);
  const { root, objects } = buildTrees(held);
  return { files: root, trees: objects, skipped, ignored };
}

function skippedBy(side: Side): (path: RawPath) => boolean {
  const skipped = new Set(side.skipped.map((file) => file.path));
  return (path) => skipped.has(path) || foldersAbove(path).some((folder) => skipped.has(folder));
}

function bytesInWorktree(place: Place, leaf: Leaf, maxBytes: number): Buffer {
  let problem = "it grew while it was compared";
  try {
    const bytes = currentBytes(place.root, leaf, maxBytes);
    if (bytes) return bytes;
  } catch (error) {
    problem = isMissing(error) ? "it was removed while it was compared" : (errno(error) ?? "it is no longer a file");
  }
  throw new AgentpackError("io", `${toText(leaf.path)} cannot be read: ${problem}.`, "Try again.");
}

export async function diffSnapshots(
  place: Place,
  from: string,
  to: string | null,
  options: DiffOptions,
): Promise<FileDiff[]> {
  const reader = await objectReader(place);
  const earlier = await openSnapshot(place, from, reader);
  const later: Side = to === null ? await worktreeSide(place, options) : await openSnapshot(place, to, reader);
  const read = insistOn(reader);
  const compare = treeComparer(async (oid) => later.trees?.get(oid) ?? read("tree", oid));
  const all = await compare(earlier.files, later.files);
  const [unseenEarlier, unseenLater] = [skippedBy(earlier), skippedBy(later)];
  const differences = all.filter(
    ({ path, before, after }) =>
      (before || !unseenEarlier(path)) && (after || !unseenLater(path)) && (options.only?.(toText(path)) ?? true),
  );
  const patchOf = options.patch ? (await import("./patch.ts")).patcher() : null;
  const laterBytes = async (leaf: Leaf) =>
    to === null ? bytesInWorktree(place, leaf, options.maxFileBytes) : read("blob", leaf.oid);

  const earlierBytes = (leaf: Leaf) => read("blob", leaf.oid);
  const ignored = new Set([...earlier.ignored, ...later.ignored]);

  const diffs: FileDiff[] = [];
  for (const difference of await pairRenames(differences, earlierBytes, laterBytes)) {
    const { path, before, after } = difference;
    const diff: FileDiff =
      before && before.path !== path
        ? { path: toText(path), change: "renamed", from: toText(before.path) }
        : { path: toText(path), change: kindOf(difference) };
    if (ignored.has(path) || (before && ignored.has(before.path))) diff.ignored = true;
    if (patchOf) {
      diff.patch = patchOf(
        before && { ...before, bytes: await earlierBytes(before) },
        after && { ...after, bytes: await laterBytes(after) },
      );
    }
    diffs.push(diff);
  }
  return diffs.sort(byPath);
}
