import type { Finding } from "@agentpack/core";
import type { Encoding } from "@agentpack/core/internal";
import type { Target } from "../names.ts";
import type { Program } from "./launcher.ts";

export interface InstallOptions {
  /** By default, those that are installed and the clients found in the project or on PATH. */
  targets?: Target[];
  /** Files to commit, in this worktree alone. By default, as each target was installed, or else false. */
  shared?: boolean;
  /** For all projects, in the user's own settings. The place must then be the home folder's, from `homePlace`. */
  global?: boolean;
  /** By default, as each target was installed, or else true. */
  hooks?: boolean;
  /** Only repeat the recorded install, in this worktree alone. */
  extend?: boolean;
  /** By default, the running one. */
  program?: Program;
}

export interface FileChange {
  /** Absolute, with links resolved. */
  path: string;
  /** Null where there is no file. */
  before: string | null;
  after: string | null;
  encoding: Encoding;
  /** Permissions, if the file must have these. */
  mode?: number;
  /** The file still holds all that was installed in it. */
  intact?: boolean;
}

export type Changes = Pick<InstallPlan, "changes" | "record" | "emptied">;

export interface InstallPlan {
  targets: Target[];
  /** Empty when all is in place. */
  changes: FileChange[];
  /** The pack's own account of the install, if that changes. */
  record: FileChange | null;
  /** Folders that an install made, to be removed once they are empty. */
  emptied: string[];
  /** What was left out, and why. */
  findings: Finding[];
  /** What only the user can do. */
  steps: { target: Target; text: string }[];
}
