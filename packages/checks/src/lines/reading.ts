import type { Family } from "../families.ts";

/** What a check's output can tell, where its exit code does not. */
export interface Signs {
  /** It is one run of one tool, so its summary is its last word. A script may run more. */
  tool: boolean;
  /** It ends every failing run with a mark, such as `make: ***`. */
  marks: boolean;
  /** Its program, if that closes a passing run with a word of its own, such as `BUILD SUCCESS`. */
  closes: string | null;
  /** It prints nothing when it passes, and never fails in silence. */
  silent: boolean;
  /** Its name in its folder's `package.json`. */
  script: string | null;
  /** How many lines `head` or `tail` let through: infinite without them, and 0 behind any other filter. */
  lines: number;
  /** If the line exits with 0, it ran. */
  ran: boolean;
  /** Nothing follows it in the line but its pipe. */
  last: boolean;
  /** It runs under `timeout`. */
  timed: boolean;
}

export const NO_SIGNS: Signs = {
  ...{ tool: false, marks: false, closes: null, silent: false, script: null },
  ...{ lines: 0, ran: false, last: false, timed: false },
};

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
  signs: Signs;
}

/** What a command line does, as far as its text tells. */
export interface Reading {
  /** In order. A line with no check of a known family has one of the family `other`, which stands for all of it. */
  checks: Check[];
  /** It also stashes, checks out, resets or leaves the worktree, so its checks may have seen other content. */
  movesContent: boolean;
  /** It edits only before its checks, so they saw the result: of the files that it has `named`, or of `any`. */
  editsFirst: "any" | "named" | null;
  /** A formatter or fixer in the line, such as `prettier --write`. */
  formatter: string | null;
  /** What its own `echo`s print, which is no check's output. */
  echoed: string[];
}

export interface ReadingOptions {
  /** Where the line starts, relative to the worktree, and the worktree's absolute path. */
  dir: string;
  root: string;
  /** The user's own command patterns, which go before the built-in table. */
  families: Record<string, Family>;
}
