import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";
import { unlessMissing } from "../disk/errors.ts";
import { isName, PACK } from "../layout.ts";
import { isGitFolder, linkedRoot, mainRoot, real, sharedPack } from "./git-folders.ts";

/** The worktrees that share the pack today: name to path. */
export function sharingWorktrees(place: Place): Map<string, string> {
  const found = new Map([[place.worktree, place.root]]);
  const holder = dirname(place.packDir);
  const commonDir = place.git?.commonDir ?? (isGitFolder(holder) ? holder : null);
  if (!commonDir || sharedPack(commonDir) !== place.packDir) return found;

  const main = mainRoot(commonDir);
  if (main && !found.has(".")) found.set(".", main);
  for (const name of unlessMissing(() => readdirSync(join(commonDir, "worktrees"))) ?? []) {
    const root = isName(name) && !found.has(name) ? linkedRoot(join(commonDir, "worktrees", name)) : null;
    if (!root) continue;
    const own = join(root, PACK);
    if (!existsSync(own) || real(own) === place.packDir) found.set(name, root);
  }
  return found;
}
