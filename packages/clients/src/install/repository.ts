import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { AgentpackError, type Place, systemFolder } from "@agentpack/core";

function git(cwd: string, args: string[]): string {
  // In a git hook these name the repository and index of the command that is running.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_)/.test(name)));
  const result = spawnSync("git", ["-C", cwd, "-c", "core.fsmonitor=", ...args], {
    cwd: systemFolder(process.env),
    env,
    encoding: "utf8",
  });
  if (result.status === 0) return result.stdout;
  const message = `git failed in ${cwd}: ${result.error?.message ?? result.stderr.trim()}`;
  throw new AgentpackError("git-failed", message, "Make sure that `git status` works there, then try again.");
}

export const isTracked = (root: string, path: string): boolean =>
  git(root, ["--literal-pathspecs", "ls-files", "--", path]) !== "";

export const hooksFolder = (root: string): string =>
  resolve(root, git(root, ["rev-parse", "--git-path", "hooks"]).replace(/\r?\n$/, ""));

/** The worktrees that share the pack: each one's name in the pack, and its top. */
export function worktreesOf({ root, packDir, worktree, git }: Place): Map<string, string> {
  const found = new Map([[worktree, root]]);
  if (!git || (worktree === "." && git.dir !== git.commonDir)) return found;
  // A pack that a global hook made lies one folder deeper. A bare repository has no index.
  const deeper = dirname(packDir) === git.commonDir && existsSync(join(git.commonDir, "index"));
  const main = deeper && basename(git.commonDir) === ".git" ? dirname(git.commonDir) : dirname(packDir);
  if (!found.has(".") && existsSync(join(main, ".git"))) found.set(".", main);
  const linked = join(git.commonDir, "worktrees");
  for (const name of existsSync(linked) ? readdirSync(linked) : []) {
    const pointer = join(linked, name, "gitdir");
    if (found.has(name) || !existsSync(pointer)) continue;
    const link = resolve(linked, name, readFileSync(pointer, "utf8").trim());
    if (!existsSync(link) || existsSync(join(dirname(link), ".agentpack"))) continue;
    // A copy of a repository still lists the original's worktrees.
    const back = resolve(dirname(link), readFileSync(link, "utf8").replace("gitdir:", "").trim());
    if (existsSync(back) && realpathSync.native(back) === join(linked, name)) {
      found.set(name, realpathSync.native(dirname(link)));
    }
  }
  return found;
}
