import type { Family } from "../families.ts";

/** One check in a command line. */
export interface Check {
  family: Family;
  /** What runs it, without wrappers, in one spelling: `vitest`, `go test`, `npm test`, `make lint`. */
  runner: string;
  /** Its other arguments, without redirections. */
  args: string[];
  /** Its variable prefixes, as `NAME=value`. */
  env: string[];
  /** Where it runs, relative to the worktree, after any `cd` or flag such as `--prefix`. Null if outside, or not known. */
  dir: string | null;
  /** It picks tests by name, or otherwise runs only some of those that it finds: a shard, the changed, all but the ignored. */
  filtered: boolean;
  /** It names files, folders, packages, targets or another suite's settings, so it may cover less than its folder. */
  narrowed: boolean;
  /** It only lists, explains or prepares: `--help`, `--collect-only`, `--no-run`. */
  dry: boolean;
  /** What the line's exit code proves about this check: that it passed if the code is 0, that it failed if not. */
  exit: { provesPass: boolean; provesFailure: boolean };
  /** How much of its output reaches the line's. `filtered` may have lost failures, as behind `head` or `grep`. */
  output: "whole" | "tail" | "filtered" | "hidden";
  /** It was sent to the background, and the line does not wait for it. */
  detached: boolean;
}

/** What a command line does, as far as its text tells. */
export interface Reading {
  /** In order. A line with no check of a known family has one of the family `other`, which stands for all of it. */
  checks: Check[];
  /** It also stashes, checks out, resets or leaves the worktree, so its checks may have seen other content. */
  movesContent: boolean;
  /** A formatter or fixer in the line, such as `prettier --write`. */
  formatter: string | null;
}

export interface ReadingOptions {
  /** Where the line starts, relative to the worktree, and the worktree's absolute path. */
  dir: string;
  root: string;
  /** The user's own command patterns, which go before the built-in table. */
  families: Record<string, Family>;
}
