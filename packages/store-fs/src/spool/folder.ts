import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { makeFolders } from "../disk/files.ts";
import { replaceFile } from "../disk/temp.ts";
import { isName, PACK, packPath, SPOOL } from "../layout.ts";
import { sharingCommonDir, sharingRoot } from "../place/worktrees.ts";

/** Where a linked worktree keeps the changes that it could not write to the shared pack. */
export interface Spool {
  worktree: string;
  root: string;
}

// The inner folder has the pack's name so that the pack's ignore entry covers it, even after `git clean` has
// removed the spool's own `.gitignore`.
const INNER = `${SPOOL}/${PACK}`;
const CHANGES = `${INNER}/changes`;

export const changesFolder = ({ root }: Spool): string => packPath(root, CHANGES);

export const isInUse = (root: string): boolean => existsSync(join(root, CHANGES));

export const ownSpool = ({ worktree, root }: Place): Spool | null => (worktree === "." ? null : { worktree, root });

/** The other worktrees' spools. A worktree without one costs one small read and one look. */
export function otherSpools(place: Place): Spool[] {
  const commonDir = sharingCommonDir(place);
  if (!commonDir) return [];
  const folder = join(commonDir, "worktrees");
  return (attempt(() => readdirSync(folder)) ?? []).flatMap((worktree) => {
    if (worktree === place.worktree || !isName(worktree)) return [];
    const entry = attempt(() => readFileSync(join(folder, worktree, "gitdir"), "utf8").trim());
    if (!entry || !isInUse(dirname(resolve(folder, worktree, entry)))) return [];
    const root = sharingRoot(place, join(folder, worktree));
    return root ? [{ worktree, root }] : [];
  });
}

function isExcluded({ git }: Place): boolean {
  const text = git && attempt(() => readFileSync(join(git.commonDir, "info", "exclude"), "utf8"));
  return /^\.agentpack\/\r?$/m.test(text ?? "");
}

/** Makes what is missing of this worktree's spool, and returns the folder that holds its lock. */
export function prepareSpool(place: Place): string {
  const { root } = place;
  const inner = packPath(root, INNER);
  const add = (path: string, text: string) => {
    const file = packPath(root, path);
    if (!existsSync(file)) replaceFile(inner, file, text, true);
  };
  makeFolders(root, changesFolder(place));
  add(`${SPOOL}/.gitignore`, "*\n");
  if (isExcluded(place)) {
    // `git clean` and `git stash` skip a nested repository. `git add -A` fails on one, unless it is excluded.
    for (const name of ["objects", "refs"]) makeFolders(root, packPath(root, `${INNER}/.git/${name}`));
    add(`${INNER}/.git/HEAD`, "ref: refs/heads/main\n");
  }
  return inner;
}
