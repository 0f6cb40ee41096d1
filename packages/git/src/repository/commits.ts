import type { NewCommits, Place } from "@agentpack/core";
import { isCommitId } from "./head.ts";
import { git } from "./native.ts";

const LISTED = 10;
const LIST = ["rev-list", `--max-count=${LISTED}`, "--date-order", "--encoding=UTF-8", "--format=%x00%H %s"];

export async function commitsSince(place: Place, from: string): Promise<NewCommits | null> {
  if (!place.git || !isCommitId(from)) return null;
  const [counts, list] = await Promise.all([
    git(place.root, ["rev-list", "--left-right", "--count", `${from}...HEAD`, "--"]),
    git(place.root, [...LIST, `${from}..HEAD`, "--"]),
  ]);
  if (counts === null || list === null) return null;
  const [behind, count = 0] = counts.trim().split("\t").map(Number);
  const lines = Buffer.from(list, "latin1")
    .toString()
    .matchAll(/^\0(\w+) (.*)/gm);
  return { onTop: behind === 0, count, commits: [...lines].map(([, id = "", subject = ""]) => ({ id, subject })) };
}
