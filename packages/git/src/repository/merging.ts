import { existsSync } from "node:fs";
import { join } from "node:path";
import { contentOf, isCommitId } from "./head.ts";

/** The tree that git's own merge produced, conflict markers included. Older gits and other strategies leave none. */
export const AUTO_MERGE = "AUTO_MERGE";

/** The other sides of a merge that is not concluded yet. */
export const mergeHeads = (gitDir: string): string[] =>
  (contentOf(join(gitDir, "MERGE_HEAD")) ?? "").split(/\s+/).filter(isCommitId);

export const isRebasing = (gitDir: string): boolean =>
  existsSync(join(gitDir, "rebase-merge")) || existsSync(join(gitDir, "rebase-apply", "rebasing"));
