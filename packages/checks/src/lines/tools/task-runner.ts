import type { Family } from "../../families.ts";
import type { Names } from "../flags.ts";
import type { Flags } from "./tool.ts";

/** A program that runs the project's own scripts, whose names give their families. */
export interface TaskRunner extends Flags {
  name?: string;
  /** Words that may come before the script's name. */
  verbs?: Names;
  /** A verb that is part of the runner's one spelling. */
  spelled?: string;
  /** Without a verb, only these are scripts. */
  bare?: Names;
  aliases?: Record<string, string>;
  /** Each operand is a script. Otherwise those after the first are its arguments. */
  several?: true;
  /** Flags after the script's name go to the script. */
  forwards?: true;
  /** It also runs installed programs by name. */
  runsBinaries?: true;
  /** With no script named, it builds. */
  buildsByDefault?: true;
  /** Flags whose values are the scripts. */
  targetFlags?: Names;
  /** Flags that leave out the tests. */
  skipsTests?: Names;
  /** What stands between a project's name and the script's. */
  projectSeparator?: string;
  /** Names that mean something to this runner alone. */
  targets?: Partial<Record<Family, Names>>;
}
