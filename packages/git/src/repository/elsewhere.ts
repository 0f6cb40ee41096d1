import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "@agentpack/core";
import { git, runGit } from "./native.ts";

const text = (raw: string | null): string => Buffer.from(raw ?? "", "latin1").toString();

/** One git process looks up every `<revision>:<path>`. */
async function held(root: string, objects: string[]): Promise<boolean[]> {
  const input = objects.map((object) => `${object.replaceAll("\n", " ")}\n`).join("");
  const { output } = await runGit(root, ["cat-file", "--batch-check=%(objecttype)"], { input });
  const answers = output.split("\n");
  return objects.map((_, at) => answers[at] === "blob");
}

export async function livingElsewhere({ root, git: folders }: Place, paths: string[]): Promise<string[]> {
  if (!folders || paths.length === 0) return [];
  const [branches, worktrees] = await Promise.all([
    git(root, ["for-each-ref", "--format=%(HEAD)%(objectname)", "refs/heads"]),
    git(root, ["worktree", "list", "--porcelain"]),
  ]);
  const tips = [...new Set(text(branches).match(/(?<=^ )\w+/gm))];
  const others = text(worktrees).match(/(?<=^worktree ).+/gm) ?? [];
  const found = await held(
    root,
    paths.flatMap((path) => tips.map((tip) => `${tip}:${path}`)),
  );
  const onBranch = (at: number) => found.slice(at * tips.length, (at + 1) * tips.length).includes(true);
  return paths.filter((path, at) => onBranch(at) || others.some((folder) => existsSync(join(folder, path))));
}

export async function wasRenamed(
  { root, git: folders }: Place,
  from: string,
  to: string,
  ts: string,
): Promise<boolean> {
  // A rename keeps the time of the last write.
  if (lstatSync(join(root, to)).mtimeMs <= Date.parse(ts)) return true;
  const last = folders && (await git(root, ["rev-list", "-1", "HEAD", "--", `:(literal)${from}`]))?.trim();
  if (!last) return false;
  const [stays, came, was] = await held(root, [`${last}:${from}`, `${last}:${to}`, `${last}^:${to}`]);
  return !stays && came === true && !was;
}
