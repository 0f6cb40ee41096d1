import { win32 } from "node:path";

/** What to start in a command's place. */
interface Launch {
  program: string;
  args: string[];
  /** The arguments are quoted already. */
  verbatim: boolean;
}

interface WindowsMachine {
  cwd: string;
  env: Record<string, string | undefined>;
  isFile(path: string): boolean;
}

/** A command that Windows cannot run as it was meant. */
export class Unrunnable extends Error {}

// A file with no ending, such as the one that npm puts beside npm.cmd, is a script for sh.
const ENDINGS = [".com", ".exe", ".bat", ".cmd"];

function find(name: string, { cwd, env, isFile }: WindowsMachine): string | undefined {
  const onPath = (env.PATH ?? "").split(";").map((entry) => entry.replaceAll('"', ""));
  const folders = /[\\/]/.test(name) ? ["."] : [...onPath.filter(Boolean), "."];
  const endings = ENDINGS.includes(win32.extname(name).toLowerCase()) ? [""] : ENDINGS;
  return folders.flatMap((folder) => endings.map((ending) => win32.resolve(cwd, folder, name + ending))).find(isFile);
}

/** One word for a batch file. A `%` cannot be escaped, but an empty `%cd:~,%` after it keeps it from opening a name. */
function batchWord(word: string): string {
  if (/^[\w#$*+./:?@-]+$/.test(word)) return word;
  if (/[\r\n]/.test(word)) throw new Unrunnable("a batch file cannot be given a line break");
  const escaped = word.replace(/(\\*)("|$)/g, "$1$1$2$2").replaceAll("%", "%%cd:~,%");
  return `"${escaped}"`;
}

const throughCmd = (line: string, { env }: WindowsMachine): Launch => ({
  program: env.ComSpec ?? "cmd.exe",
  args: ["/d", "/e:on", "/v:off", "/s", "/c", `"${line}"`],
  verbatim: true,
});

/**
 * A line is judged as sh reads it, so it may go to cmd.exe only where the two agree. To cmd.exe, `echo a; npm test` is
 * one `echo`, and its success would be taken for that of the tests.
 */
function forLine(line: string, machine: WindowsMachine): Launch {
  const onlyForSh =
    /[\n`$]|\\"|^\s*\w+=|\bpipefail\b/.test(line) || /[;'#^{]|::|\brem\b/i.test(line.replace(/"[^"]*"/g, ""));
  if (!onlyForSh) return throughCmd(line, machine);
  const git = find("git.exe", machine);
  const sh = find("sh.exe", machine) ?? (git && find(win32.join(git, "../../bin/sh.exe"), machine));
  if (!sh) throw new Unrunnable("this line needs sh, which comes with Git for Windows");
  return { program: sh, args: ["-c", line], verbatim: false };
}

/** Node neither finds nor starts a batch file, which is what `npm`, `pnpm`, `mvn` and `gradlew` are on Windows. */
export function windowsLaunch(command: string | readonly string[], machine: WindowsMachine): Launch {
  if (typeof command === "string") return forLine(command, machine);
  const [name = "", ...args] = command;
  const program = (name && find(name, machine)) || name;
  if (!/\.(?:cmd|bat)$/i.test(program)) return { program, args, verbatim: false };
  return throughCmd([program, ...args].map(batchWord).join(" "), machine);
}
