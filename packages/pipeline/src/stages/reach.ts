import { posix } from "node:path";

/** What a test command runs. */
export interface Reach {
  /** The names of package scripts, whether they exist or not. */
  scripts: Set<string>;
  /** Every word as a path in the worktree. Most name no file. */
  named: Set<string>;
  /** Those that are shell scripts, and so never the code under test. */
  shell: Set<string>;
}

const RUNS_SCRIPTS = /\b(?:npm|pnpm|yarn|bun|run-[sp]|turbo|lerna|nx)\b|--run\b/;
const IN_WORKSPACES = /\s(?:-r|-w|-ws|-F|--recursive|--filter|(?:--)?workspaces?)\b|\b(?:turbo|lerna|nx)\b/;
const SHELL_FILE = /\.(?:sh|bash|zsh|bat|cmd|ps1)$|(?:^|\/)[^./]+$/;

/** Without the targets of redirections, which are output. */
export const wordsOf = (line: string): string[] =>
  line
    .replace(/>+\s*[^\s;&|]+/g, " ")
    .split(/[\s=;&|()<"'`\\]+/)
    .filter(Boolean);

function scriptsIn(text = ""): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(text).scripts ?? {});
  } catch {
    return [];
  }
}

const matches = (word: string, name: string): boolean =>
  word.includes("*") ? name.startsWith(word.slice(0, word.indexOf("*"))) : word === name;

/**
 * Follows a command through package scripts and shell scripts. Today's files are enough: on any way from the command,
 * the first link that was changed is still reached. `packages` are the folders that hold a `package.json`.
 */
export function reachOf(
  command: string,
  folder: string,
  packages: string[],
  read: (path: string) => string | undefined,
): Reach {
  const reach: Reach = { scripts: new Set(), named: new Set(), shell: new Set() };
  const seen = new Set<string>();

  function followScripts(words: string[], dir: string): void {
    const scripts = scriptsIn(read(posix.join(dir, "package.json")));
    const called = scripts.filter(([name]) => words.some((word) => matches(word.replace(/^npm:/, ""), name)));
    const names = called.flatMap(([name]) => [name, `pre${name}`, `post${name}`]);
    for (const name of names) reach.scripts.add(name);
    for (const [name, line] of scripts) if (names.includes(name)) follow(String(line), dir);
  }

  function follow(text: string, from: string): void {
    if (seen.has(`${from}\0${text}`)) return;
    seen.add(`${from}\0${text}`);
    const line = text.replace(/^\s*#.*/gm, "").replace(/\b(p?npm) t(?:st)?\b/g, "$1 test");
    const words = wordsOf(line);
    const pathOf = (dir: string, word: string) => posix.join(dir, word).replace(/\/$/, "");
    const entered = words.filter((_, at) => /^(?:cd|-C|--prefix|--dir|--cwd)$/.test(words[at - 1] ?? ""));
    const dirs = [from, ...entered.map((word) => pathOf(from, word))].filter((dir) => !dir.startsWith(".."));
    for (const dir of dirs) {
      for (const [at, word] of words.entries()) {
        const path = pathOf(dir, word);
        if (path.startsWith("..")) continue;
        const program = words[at - 1] ?? "";
        reach.named.add(path);
        if (program === "node") reach.named.add(`${path}.js`);
        if (!SHELL_FILE.test(path) && !/^(?:ba|z|da)?sh$/.test(program)) continue;
        if (reach.shell.has(path)) continue;
        reach.shell.add(path);
        const script = read(path);
        if (!script || script.includes("\0")) continue;
        // A script names its neighbours from its own folder, as in `$(dirname "$0")/lib.sh`.
        for (const base of [dir, posix.dirname(path)]) follow(script, base);
      }
    }
    if (!RUNS_SCRIPTS.test(line)) return;
    // A script that was removed is no longer found, and `--if-present` would not miss it.
    for (const [at, word] of words.entries()) {
      const before = words.slice(0, at).findLast((earlier) => !earlier.startsWith("-"));
      if (before === "run" || before === "run-script") reach.scripts.add(word);
    }
    for (const dir of IN_WORKSPACES.test(line) ? [...dirs, ...packages] : dirs) followScripts(words, dir);
  }

  follow(command, folder);
  return reach;
}
