import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Change, Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { pendingPointers } from "../commit/overlay.ts";
import { currentTask } from "../disk/pack-files.ts";
import { packPath, pointerFile } from "../layout.ts";

/** Git reuses the name of a removed worktree. A copy also resets file times, so the reflog has to agree. */
function isOlderThanWorktree({ packDir, git }: Place, name: string): boolean {
  if (!git || name === ".") return false;
  const folder = join(git.commonDir, "worktrees", name);
  const written = statSync(packPath(packDir, pointerFile(name))).mtimeMs;
  if (statSync(join(folder, "commondir")).mtimeMs <= written) return false;
  const born = /^0+ \w+ [^\n]*> (\d+) /.exec(readFileSync(join(folder, "logs", "HEAD"), "latin1"))?.[1];
  return Number(born) >= Math.floor(written / 1000);
}

/** A worktree's current task, unless the pointer was left by an earlier worktree of that name. */
export function ownCurrentTask(place: Place, name: string, pending: Change[]): string | null {
  const id = currentTask(place.packDir, name, pending);
  return id && !pendingPointers(pending).has(name) && attempt(() => isOlderThanWorktree(place, name)) ? null : id;
}
