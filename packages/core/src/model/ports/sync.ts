/** What one clone keeps on a remote: one ref, with files by name. Each value is a blob's id. */
export interface Shelf {
  version: string;
  files: Map<string, string>;
}

/** The shelves of a remote, as they have just been fetched. Failures are `git-failed`. */
export interface Shelves {
  /** Without credentials. */
  address: string;
  /** By the id of the clone that writes it. */
  all: Map<string, Shelf>;
  /** Throws `over-limit` rather than reading more than a bundle may hold. */
  read(blob: string): Promise<Uint8Array>;
  /**
   * Replaces a shelf while it is as it was fetched, or removes it if there are no files. A string names a blob that is
   * there already. Null if it held just this.
   */
  put(site: string, files: Map<string, Uint8Array | string>): Promise<{ ref: string; version: string } | null>;
}

/** The commits of HEAD that no remote is known to have. */
export interface Unpushed {
  count: number;
  /** The commits that they rest on. HEAD itself, if there are none. */
  bases: string[];
  /** As a git pack, with what must be searched for secrets: their messages and added lines, and their new files' names. */
  pack(): Promise<{ bytes: Uint8Array; text: string; added: string[] }>;
}

/** What `sync` and `continue` need of git. Only `bring` and `checkOut` change the user's repository. */
export interface Sync {
  /** Runs `work` while no other sync of this clone does. A path in a `setting` starts at the worktree's top. */
  use<T>(remote: string, how: { sends: boolean; setting: boolean }, work: (shelves: Shelves) => Promise<T>): Promise<T>;
  /** `origin`, or else the first. */
  usualRemote(): Promise<string | undefined>;
  unpushed(): Promise<Unpushed>;
  /** Makes a commit and all its history available, from the pack and from the remotes. It moves no local branch. */
  bring(head: string, bases: string[], pack: Uint8Array | null): Promise<void>;
  /** A local branch's commit, and whether another worktree has it checked out. */
  branch(name: string): Promise<{ tip: string; elsewhere: boolean } | null>;
  isAncestor(commit: string, of: string): Promise<boolean>;
  /** Whether the default branch of the usual remote holds a commit, its copy or its squash. */
  isMerged(commit: string): Promise<boolean>;
  /** The paths that differ between HEAD and a commit. */
  differing(commit: string): Promise<string[]>;
  /** The paths whose staged version is neither HEAD's nor the worktree's. */
  halfStaged(): Promise<string[]>;
  /** Puts these files back as HEAD has them, and then a branch (or a detached HEAD) at a commit. */
  checkOut(
    discard: { path: string; committed: boolean }[],
    to?: { branch: string | null; head: string },
  ): Promise<void>;
}
