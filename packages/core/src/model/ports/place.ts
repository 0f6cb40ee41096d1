/** Where a pack and its worktree lie on disk. Plain data, from which each driver is made. Paths are absolute and real. */
export interface Place {
  /** Where the search began. Typed paths are relative to it, and commands run in it. */
  cwd: string;
  /** The top of the worktree, or the project folder without git. */
  root: string;
  /** The `.agentpack` folder, or where `init` would make it. */
  packDir: string;
  /** This worktree's name in the pack: `.` for the one that holds the pack, else git's name for it. */
  worktree: string;
  /** This worktree's git folder, and the one that all worktrees share. Null without a repository. */
  git: { dir: string; commonDir: string } | null;
}
