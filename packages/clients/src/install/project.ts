import { isAbsolute, join } from "node:path";
import { AgentpackError, type Place } from "@agentpack/core";
import { inside, landing } from "./disk.ts";
import { Unreadable } from "./parts.ts";
import type { Spot } from "./record.ts";
import { isTracked, worktreesOf } from "./repository.ts";

/** The only places where an install writes: the worktrees and their git folder. */
export interface Project {
  worktrees: Map<string, string>;
  /** Null for a path outside the project. */
  spotOf(path: string): Spot | null;
  /** Null if the worktree is gone, or the path now leads elsewhere. */
  pathOf(spot: Spot): string | null;
  tracked(spot: Spot): boolean;
}

export function projectAt(place: Place): Project {
  const worktrees = worktreesOf(place);
  const bases = new Map<string | null, string>(worktrees);
  if (place.git) bases.set(null, place.git.commonDir);
  const innermostFirst = [...bases].sort(([, a], [, b]) => b.length - a.length);
  const known = new Map<string, boolean>();
  return {
    worktrees,
    spotOf(absolute) {
      for (const [worktree, base] of innermostFirst) {
        const path = inside(base, absolute);
        if (path !== null) return { worktree, path };
      }
      return null;
    },
    pathOf({ worktree, path }) {
      const base = bases.get(worktree);
      if (base === undefined) return null;
      const file = refusing(join(base, path), landing);
      return inside(base, file) === null ? null : file;
    },
    tracked({ worktree, path }) {
      const root = place.git && worktree !== null && worktrees.get(worktree);
      if (!root) return false;
      const answer = known.get(join(root, path)) ?? isTracked(root, path);
      known.set(join(root, path), answer);
      return answer;
    },
  };
}

/** For a global install. The user's settings may lie anywhere, as in a repository of dotfiles that they link to. */
export const homeAt = ({ worktree, root }: Place): Project => ({
  worktrees: new Map([[worktree, root]]),
  spotOf: (path) => ({ worktree: null, path }),
  pathOf: ({ path }) => (isAbsolute(path) ? refusing(path, landing) : null),
  tracked: () => false,
});

/** Turns trouble with one file into a refusal that names it. */
export function refusing<T>(file: string, work: (file: string) => T): T {
  try {
    return work(file);
  } catch (cause) {
    if (!(cause instanceof Unreadable)) throw cause;
    const hint = "Nothing was written. Fix that file, or name only the other clients.";
    throw new AgentpackError("invalid-config", `${file} ${cause.message}.`, hint, { cause });
  }
}
