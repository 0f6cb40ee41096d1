import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";
import { PRIVATE } from "../layout.ts";
import { isBare, isGitFolder } from "./git-folders.ts";

const NAME = "agentpack";

/** Where chats lie. In the git folder they are never committed or published, also where the pack is. */
export function privateFolder({ git, worktree, packDir }: Place): string {
  // A linked worktree with a pack of its own goes by `.` too, and keeps its own chats.
  if (git) return join(worktree === "." ? git.dir : git.commonDir, NAME);
  // A bare clone has no worktree of its own, and must still find the chats of its linked ones.
  const above = dirname(packDir);
  return isGitFolder(above) && isBare(above) ? join(above, NAME) : join(packDir, PRIVATE);
}
