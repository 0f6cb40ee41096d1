/** Paths in this port are relative to the worktree and use `/`. The top folder is `.`. */
export interface FileChange {
  path: string;
  change: "added" | "changed" | "removed" | "renamed";
  /** The earlier path of a renamed file. */
  from?: string;
}

export interface GitHead {
  /** Null when HEAD is detached, or without a repository. */
  branch: string | null;
  /** Null before the first commit, or without a repository. */
  head: string | null;
}

export interface GitState extends GitHead {
  /** False outside a repository. */
  available: boolean;
  /** What differs from HEAD: staged, unstaged or untracked. Sorted by path. Null when that cannot be known. */
  changes: FileChange[] | null;
}

/** The user's repository, which is only read. */
export interface Repository {
  /** Cheap: it looks at no file of the worktree. */
  head(): Promise<GitHead>;
  state(): Promise<GitState>;
}

/** The worktree's content at one moment. */
export interface Scan {
  fingerprint: string;
  /** What differs from a saved fingerprint, sorted by path, without renames. Null if its manifest is not here. */
  changedSince(fingerprint: string): Promise<FileChange[] | null>;
  /** Stores the manifest, so that later scans can name what changed. False if the pack cannot be written. */
  save(): Promise<boolean>;
}

export interface FileDigest {
  /** SHA-256 of the raw bytes, in hex. */
  hash: string;
  /** The same, with each CRLF of a text file read as LF. Equal to `hash` for a binary file. */
  textHash: string;
  size: number;
}

export interface Files {
  /**
   * A path or glob as someone typed it (relative to the working directory or absolute, with `\` or `./`) as a path in
   * the worktree. It need not exist. Throws `outside-worktree` if it leaves by `..`, absolute path or symlink.
   */
  resolve(typed: string): Promise<string>;
  /** A file's bytes in pieces, or null if it is missing. Throws `not-a-file` or `outside-worktree`. */
  read(path: string): Promise<AsyncIterable<Uint8Array> | null>;
  /** One result per path; null for what is missing, is no regular file, cannot be read, or leaves the worktree. */
  digest(paths: string[]): Promise<(FileDigest | null)[]>;
  /** Needs no write access. */
  scan(): Promise<Scan>;
}

export interface SkippedFile {
  path: string;
  reason: "too-large" | "unreadable" | "nested-repository" | "ignored-folder" | "excluded" | "special-file";
}

export interface SnapshotOptions {
  maxFileBytes: number;
  /** True for a path that the settings keep out of snapshots. */
  exclude?: (path: string) => boolean;
  /** Also take folders that are wholly ignored. */
  includeIgnored?: boolean;
}

export interface Snapshot {
  /** The same content has the same id. */
  id: string;
  /** Of the same moment, with its manifest saved. */
  fingerprint: string;
  skipped: SkippedFile[];
}

export interface FileDiff extends FileChange {
  /** A unified diff with its headers, when asked for. Not redacted. One line for a binary file. */
  patch?: string;
}

export interface DiffOptions extends SnapshotOptions {
  patch?: boolean;
  /** Limits the result to the paths for which it is true. */
  only?: (path: string) => boolean;
}

export interface Snapshots {
  take(options: SnapshotOptions): Promise<Snapshot>;
  /**
   * Sorted by path. With `to` null it compares with the worktree, and needs no write access. A file that a side skipped
   * is never called added or removed. Throws `no-snapshot` or `damaged-snapshot`.
   */
  diff(from: string, to: string | null, options: DiffOptions): Promise<FileDiff[]>;
}

export interface RunRequest {
  /** A program with its arguments, or a line for the shell. */
  command: string[] | string;
  onOutput(chunk: Uint8Array, stream: "stdout" | "stderr"): void;
  /** Hands the command this process's stdin and signals, and passes its output on live: its stdout to the named stream. */
  attach?: "stdout" | "stderr";
  signal?: AbortSignal;
}

export interface RunExit {
  /** 128 plus the number of a signal that ended it; 127 for a missing program, 126 for one that cannot be run. */
  exitCode: number;
  /** The signal that ended the command or was passed to it, even if it then exited 0. */
  signal: string | null;
  /** Why the command did not start. */
  startError?: string;
}

export interface Runner {
  run(request: RunRequest): Promise<RunExit>;
  /** The variables that commands see. The values of secret ones are redacted from all records. */
  environment(): Record<string, string | undefined>;
}

/** The files that a pack is about. */
export interface Workspace {
  /** The worktree's absolute path. */
  readonly root: string;
  /** The working directory, relative to the worktree. */
  readonly dir: string;
  readonly repository: Repository;
  readonly files: Files;
  readonly snapshots: Snapshots;
  readonly runner: Runner;
}
