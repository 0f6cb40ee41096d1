import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";
import { unlessMissing } from "../disk/errors.ts";
import { isName, PACK } from "../layout.ts";
import { isGitFolder, linkedRoot, mainRoot, real, sharedPack } from "./git-folders.ts";

/** The git folder of the repository whose worktrees share the pack, or null if the pack is one folder's own. */
export function sharingCommonDir(place: Place): string | null {
  const holder = dirname(place.packDir);
  const commonDir = place.git?.commonDir ?? (isGitFolder(holder) ? holder : null);
  return commonDir && (holder === commonDir || sharedPack(commonDir) === place.packDir) ? commonDir : null;
}

/** The worktree that a folder under `.git/worktrees` stands for, unless it is gone or has a pack of its own. */
export function sharingRoot(place: Place, gitDir: string): string | null {
  const root = linkedRoot(gitDir);
  if (!root) return null;
  const own = join(root, PACK);
  return !existsSync(own) || real(own) === place.packDir ? root : null;
}

/** The worktrees that share the pack today: name to path. */
export function sharingWorktrees(place: Place): Map<string, string> {
  const found = new Map([[place.worktree, place.root]]);
  const commonDir = sharingCommonDir(place);
  if (!commonDir) return found;

  const main = mainRoot(commonDir);
  if (main && !found.has(".")) found.set(".", main);
  for (const name of unlessMissing(() => readdirSync(join(commonDir, "worktrees"))) ?? []) {
    const root = isName(name) && !found.has(name) ? sharingRoot(place, join(commonDir, "worktrees", name)) : null;
    if (root) found.set(name, root);
  }
  return found;
}
