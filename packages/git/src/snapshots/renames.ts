import { posix } from "node:path";
import { pace } from "../files/pace.ts";
import type { Difference } from "../objects/compare.ts";
import { objectId } from "../objects/id.ts";
import { type Leaf, LINK } from "../objects/tree.ts";
import { similarityTo } from "./similarity.ts";

// Past these limits an edited file that moved shows as removed and added, which is as true.
const MAX_FILES_A_SIDE = 1000;
const MAX_BYTES_A_SIDE = 16 << 20;
const MAX_FILE_BYTES = 1 << 20;
const MIN_SIMILARITY = 0.5;

type Read = (leaf: Leaf) => Promise<Buffer>;

/** Joins each removal with an addition of the same bytes, those that kept their name first. */
function pairIdentical(differences: Difference[]): Difference[] {
  const empty = objectId("blob", new Uint8Array());
  const content = (leaf: Leaf) => `${leaf.mode === LINK} ${leaf.oid}`;
  const remaining = new Set(differences);
  for (const keyOf of [(leaf: Leaf) => `${content(leaf)} ${posix.basename(leaf.path)}`, content]) {
    const removed = new Map<string, Difference[]>();
    for (const difference of remaining) {
      const { before, after } = difference;
      if (!before || after || before.oid === empty) continue;
      const alike = removed.get(keyOf(before)) ?? [];
      alike.push(difference);
      removed.set(keyOf(before), alike);
    }
    for (const difference of remaining) {
      const source = !difference.before && difference.after && removed.get(keyOf(difference.after))?.shift();
      if (!source) continue;
      difference.before = source.before;
      remaining.delete(source);
    }
  }
  return [...remaining];
}

/** The contents that fit the limits. One that cannot be read is merely not compared. */
async function contentsOf(differences: Difference[], read: Read) {
  const contents: { difference: Difference; name: string; bytes: Buffer }[] = [];
  let left = MAX_BYTES_A_SIDE;
  for (const difference of differences) {
    const leaf = difference.before ?? difference.after;
    const bytes = leaf && leaf.mode !== LINK && (await read(leaf).catch(() => null));
    if (!bytes) continue;
    left -= Math.min(bytes.length, MAX_FILE_BYTES);
    if (left < 0) break;
    if (bytes.length <= MAX_FILE_BYTES) contents.push({ difference, name: posix.basename(difference.path), bytes });
  }
  return contents;
}

/** Joins removals with additions that share at least half of their content, the most alike first. */
async function pairSimilar(differences: Difference[], readBefore: Read, readAfter: Read): Promise<Difference[]> {
  const removed = differences.filter(({ after }) => !after);
  const added = differences.filter(({ before }) => !before);
  if ([removed, added].some(({ length }) => length === 0 || length > MAX_FILES_A_SIDE)) return differences;
  const sources = await contentsOf(removed, readBefore);
  const scoresOf = similarityTo(sources.map(({ bytes }) => bytes));
  const pairs: { source: Difference; target: Difference; score: number; sameName: number }[] = [];
  const work = pace();
  for (const { difference: target, name, bytes } of await contentsOf(added, readAfter)) {
    const scores = scoresOf(bytes);
    sources.forEach((source, index) => {
      const score = scores[index] ?? 0;
      if (score < MIN_SIMILARITY) return;
      pairs.push({ source: source.difference, target, score, sameName: Number(source.name === name) });
    });
    if (work.due()) await work.rest();
  }
  const remaining = new Set(differences);
  for (const { source, target } of pairs.sort((a, b) => b.score - a.score || b.sameName - a.sameName)) {
    if (!target.before && remaining.delete(source)) target.before = source.before;
  }
  return [...remaining];
}

/** Makes one difference of each removal and addition that are a rename. */
export const pairRenames = (differences: Difference[], readBefore: Read, readAfter: Read): Promise<Difference[]> =>
  pairSimilar(pairIdentical(differences), readBefore, readAfter);
