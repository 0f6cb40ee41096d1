import type { Family } from "../../families.ts";
import type { Names } from "../flags.ts";

/** What a program's flags mean. A flag may be listed with its value, as in `--watch=true`. */
export interface Flags {
  /** Take a value that changes nothing about what is checked. */
  values?: Names;
  /** Name the folder to run in. */
  dirs?: Names;
  /** Name files, packages or projects. */
  narrows?: Names;
  /** Pick some of the tests, or leave some out. A flag whose name says so, as `--ignore` does, need not be listed. */
  filters?: Names;
  /** Name the settings file that says which tests there are. */
  settings?: Names;
  /** Leave out the script that they name. */
  skips?: Names;
  dry?: Names;
  /** With these, exit code 0 is no pass: it watches, forgives failures or may run nothing. */
  lenient?: Names;
  /** Make it rewrite files. */
  fixes?: Names;
}

export interface Tool extends Flags {
  family: Family;
  /** The runner's one spelling, where it has several. */
  runner?: string;
  /** What its operands do. By default they narrow. */
  operands?: "filter" | "ignore";
  /** It covers its folder only when given one of these operands or flags. */
  everything?: Names;
  /** Flags that give it another family. */
  familyBy?: [Names, Family][];
  /** It rewrites files unless a flag of `familyBy` makes it a check. */
  formats?: true;
  /** Its exit code 0 is never a pass. */
  neverPasses?: true;
}

/** Keyed by the program and its subcommands. */
export type Tools = Record<string, Tool>;

export const formatter = (checks: Names): Tool => ({ family: "other", formats: true, familyBy: [[checks, "lint"]] });

export const each = (names: string[], tool: Tool): Tools => Object.fromEntries(names.map((name) => [name, tool]));
