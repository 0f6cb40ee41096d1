import { existsSync } from "node:fs";
import { join } from "node:path";
import { contentOf, isCommitId } from "./head.ts";

/** The tree that git's own merge produced, conflict markers included. Older gits and other strategies leave none. */
export const AUTO_MERGE = "AUTO_MERGE";

/** The other sides of a merge that is not concluded yet. A squash names its side only in the message that it proposes. */
export function mergeHeads(gitDir: string): string[] {
  const squashed = /^commit (\w+)/m.exec(contentOf(join(gitDir, "SQUASH_MSG")) ?? "")?.[1];
  return (contentOf(join(gitDir, "MERGE_HEAD")) ?? squashed ?? "").split(/\s+/).filter(isCommitId);
}

export const isRebasing = (gitDir: string): boolean =>
  existsSync(join(gitDir, "rebase-merge")) || existsSync(join(gitDir, "rebase-apply", "rebasing"));
