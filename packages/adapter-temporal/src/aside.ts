import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { lstat, mkdir, readdir, rename, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { systemFolder } from "@agentpack/core";
import { log } from "@temporalio/activity";

/** Keeps what a restore leaves alone: files that were ignored, large ones, nested repositories. It only ever renames. */
interface Aside {
  /** What belongs to no task is kept, and never brought back. */
  put(task: string | null, paths: string[]): Promise<void>;
  bringBack(task: string): Promise<void>;
}

const look = (path: string) => lstat(path).catch(() => null);
const removeIfEmpty = (folder: string) =>
  rmdir(folder).then(
    () => true,
    () => false,
  );

/** Moves all that has nothing in its way. True if that is everything. */
async function move(from: string, to: string): Promise<boolean> {
  const there = await look(to);
  if (!there) {
    await mkdir(dirname(to), { recursive: true });
    await rename(from, to);
    return true;
  }
  if (!there.isDirectory() || !(await lstat(from)).isDirectory()) return false;
  for (const name of await readdir(from)) await move(join(from, name), join(to, name));
  return removeIfEmpty(from);
}

export function asideOf(root: string): Aside {
  let gitDir: string | undefined;
  // In git's folder no tool comes across them, and no commit can take in a secret that they hold.
  async function folderOf(task: string | null): Promise<string> {
    gitDir ??= (
      await promisify(execFile)("git", ["-C", root, "rev-parse", "--absolute-git-dir"], {
        cwd: systemFolder(process.env),
      })
    ).stdout.trimEnd();
    return join(gitDir, "agentpack-aside", task ? encodeURIComponent(task) : `leftovers-${randomUUID()}`);
  }

  return {
    async put(task, paths) {
      const folder = await folderOf(task);
      for (const path of paths) {
        if (!(await move(join(root, path), join(folder, path)))) throw new Error(`${folder} already holds ${path}`);
        let above = dirname(path);
        while (above !== "." && (await removeIfEmpty(join(root, above)))) above = dirname(above);
      }
      log.info("Moved files that are another task's or an unfinished attempt's.", { folder });
    },
    async bringBack(task) {
      const kept = await folderOf(task);
      if (!(await look(kept)) || (await move(kept, root))) return;
      const folder = await folderOf(null);
      await rename(kept, folder);
      log.info("Some files of the task stay aside, since others are in their place.", { folder });
    },
  };
}
