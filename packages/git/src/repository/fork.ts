import type { Fork, Place } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { git, records } from "./native.ts";

/** Where a branch left the trunks, by any remote's copy of them, and by this clone's unless it is one itself. */
export async function forkOf({ root }: Place, branch: string | null, trunks: string[]): Promise<Fork | null> {
  const patterns = ["HEAD", ...trunks].map((name) => `refs/remotes/*/${name}`);
  patterns.push(...trunks.filter((name) => name !== branch).map((name) => `refs/heads/${name}`));
  const listed = toText((await git(root, ["for-each-ref", "--format=%(objectname) %(symref)", ...patterns])) ?? "");
  // A clone of one branch takes that for the remote's default.
  const isOwn = (symref: string) => !trunks.includes(branch ?? "") && symref.split("/").slice(3).join("/") === branch;
  const tips = [...listed.matchAll(/^(\w+) (.*)/gm)].flatMap(([, id = "", symref = ""]) => (isOwn(symref) ? [] : id));
  const commit = tips.length > 0 && (await git(root, ["merge-base", "HEAD", ...tips]))?.trim();
  if (!commit) return null;
  const [times, paths] = await Promise.all([
    git(root, ["rev-list", "--no-merges", "--format=%at", `${commit}..HEAD`, "--"]),
    git(root, ["diff-tree", "-r", "-z", "--name-only", commit, "HEAD", "--"]),
  ]);
  if (times === null || paths === null) return null;
  const first = (times.match(/^\d+$/gm) ?? []).reduce((least, time) => Math.min(least, Number(time)), Infinity);
  return { commit, firstAt: first === Infinity ? null : first * 1000, paths: records(paths).map(toText) };
}
