import { moveTo } from "../paths.ts";
import { isAssignment, isFailingExit } from "./exits.ts";
import type { Streams } from "./output.ts";

/** What earlier commands have done to a shell. */
export interface Shell {
  /** Absolute, or null if not known. */
  dir: string | null;
  previousDir: string | null;
  pushedDirs: (string | null)[];
  exported: string[];
  errexit: boolean;
  pipefail: boolean;
  /** It may have ended with 0 by now, or its exit code may no longer mean what it says. */
  unreliable: boolean;
  /** It may have ended with a failure by now. */
  mayHaveFailed: boolean;
}

/** What a command's place in the line implies. */
export interface Place extends Streams {
  /** If the line exits with 0, this ran and passed. */
  pass: boolean;
  /** If the line fails, this ran and failed. */
  failure: boolean;
  /** If the line exits with 0, this ran and its shell exited with 0. */
  reached: boolean;
  /** If the line exits with 0, this ran, however it ended. */
  ran?: boolean;
  /** If the line fails, this command's shell failed. */
  shellFailure: boolean;
  /** Its result is tested by `&&`, `||` or `!`, which turns `set -e` off for all that is inside. */
  tested: boolean;
  detached: boolean;
  /** Only `&&` joins it to the rest of the line. */
  plain: boolean;
  /** It reads what an earlier command of a pipeline prints. */
  piped?: boolean;
  /** It is inside `$(…)`. */
  substituted?: boolean;
}

export const PROVES_NOTHING = {
  pass: false,
  failure: false,
  reached: false,
  ran: false,
  shellFailure: false,
  plain: false,
};

export function newShell(dir: string | null, exported: string[]): Shell {
  const off = { errexit: false, pipefail: false, unreliable: false, mayHaveFailed: false };
  return { dir, previousDir: null, pushedDirs: [], exported, ...off };
}

/** Keeps only what holds whether or not the commands since `before` ran. */
export function keepCertain(shell: Shell, before: Shell): void {
  // An option that may be on lets other commands fail the line.
  shell.mayHaveFailed ||= shell.errexit !== before.errexit || shell.pipefail !== before.pipefail;
  shell.errexit &&= before.errexit;
  shell.pipefail &&= before.pipefail;
  if (shell.dir !== before.dir) shell.dir = null;
}

/** Applies the options of `set`, or of a shell's own command line. */
export function setOptions(shell: Shell, args: string[]): void {
  for (const [i, arg] of args.entries()) {
    if (arg === "--") return;
    if (!/^[-+][A-Za-z]+$/.test(arg)) {
      if (/^[-+][A-Za-z]+$/.test(args[i - 1] ?? "") && args[i - 1]?.endsWith("o") && !arg.includes("$")) continue;
      if (arg.startsWith("--")) continue;
      shell.unreliable ||= arg.includes("$");
      return;
    }
    const on = arg.startsWith("-");
    const named = arg.includes("o") ? args[i + 1] : undefined;
    if (arg.includes("e") || named === "errexit") shell.errexit = on;
    if (named === "pipefail") shell.pipefail = on;
    if (on && (/[ntD]/.test(arg) || named === "noexec" || named === "onecmd")) shell.unreliable = true;
  }
}

function changeDir(shell: Shell, name: string, args: string[], root: string): void {
  const from = shell.dir;
  const target = args.find((arg) => !/^-[-LPe]$/.test(arg));
  if (name === "popd") {
    shell.dir = target === undefined ? (shell.pushedDirs.at(-1) ?? null) : null;
    shell.pushedDirs = shell.pushedDirs.slice(0, -1);
  } else {
    shell.dir = target === "-" ? shell.previousDir : moveTo(from, target ?? "~", root);
    if (name === "pushd") shell.pushedDirs = [...shell.pushedDirs, from];
  }
  shell.previousDir = from;
}

export function applyBuiltin(shell: Shell, words: string[], root: string): void {
  const [name = "", ...args] = words;
  if (name === "cd" || name === "pushd" || name === "popd") changeDir(shell, name, args, root);
  else if (name === "set") setOptions(shell, args);
  else if (name === "export") shell.exported = [...shell.exported, ...args.filter(isAssignment)];
  else if (name === "unset") {
    const gone = new Set(args);
    shell.exported = shell.exported.filter((entry) => !gone.has(entry.slice(0, entry.indexOf("="))));
  } else if (isFailingExit(words)) shell.mayHaveFailed = true;
  else if (["exit", "return", "logout", "trap", "alias", "shopt"].includes(name)) shell.unreliable = true;
}
