import { realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Place } from "@agentpack/core";
import { copiesHome } from "../copies.ts";
import type { Target } from "../names.ts";
import { inside } from "./disk.ts";
import type { Site } from "./site.ts";

/** The Node binary and the script that the launcher starts. */
export interface Program {
  node: string;
  script: string;
}

const WINDOWS = process.platform === "win32";

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const forShell = (path: string): string => quoted(WINDOWS ? path.replaceAll("\\", "/") : path);
const shellLauncher = ({ packDir }: Place): string => join(packDir, "bin", "agentpack");

export const launcherOf = (place: Place): string => shellLauncher(place) + (WINDOWS ? ".cmd" : "");

export const runningProgram = (): Program => ({ node: process.execPath, script: realpathSync(process.argv[1] ?? ".") });

/** Path to text. Clients' files name only these paths, so an upgrade changes nothing that a user has trusted. */
export function launcherFiles(place: Place, { node, script }: Program, global = false): [string, string][] {
  const gone = "Agentpack is no longer where it was installed. Install it again, then run: agentpack doctor --fix";
  // A copy that is one of the project's own dependencies moves with it.
  const own = inside(dirname(place.packDir), script);
  const moved = own ? `[ -f "$script" ] || script=\${0%/*}/../../${forShell(own)}\n` : "";
  // PATH may lead into the repository, from which a global hook runs nothing.
  const findNode = global
    ? "{ node=$(command -v node); case $node in [!/]* | */node_modules/*) node= ;; esac; }"
    : "node=$(command -v node)";
  const another = global
    ? ""
    : `[ -n "$node" ] && other=$(command -v agentpack) && ! [ "$other" -ef "$0" ] && exec "$other" "$@"\n`;
  const sh = `#!/bin/sh
# Written by \`agentpack install\`.
node=${forShell(node)}
script=${forShell(script)}
${moved}[ -x "$node" ] || ${findNode}
[ -n "$node" ] && [ -f "$script" ] && exec "$node" "$script" "$@"
${another}[ "$1" = hook ] && exit 0
echo "${gone}" >&2
exit 127
`;
  const [exe, js] = [node, script].map((path) => `"${path.replaceAll("%", "%%")}"`);
  // cmd.exe reads a batch file in the console's code page, and `chcp` would swallow a hook's stdin.
  const utf8 = /\P{ASCII}/u.test(node + script) ? "chcp 65001 <nul >nul\n" : "";
  const cmd = `@echo off
${utf8}if not exist ${exe} goto gone
if not exist ${js} goto gone
${exe} ${js} %*
exit /b %errorlevel%
:gone
if "%~1"=="hook" exit /b 0
echo ${gone} 1>&2
exit /b 127
`;
  const files: [string, string][] = [[shellLauncher(place), sh]];
  return WINDOWS ? [...files, [launcherOf(place), cmd.replaceAll("\n", "\r\n")]] : files;
}

/**
 * Shell that finds the launcher after the project has moved. It goes by the install's record, which in the git folder
 * cannot have come with a clone.
 */
function findMoved(place: Place, folder: string): string {
  const base = place.git?.commonDir ?? place.root;
  const below = (path: string) => `"$top"/${forShell(relative(base, path))}`;
  const top = place.git
    ? `$(cd ${folder} 2>/dev/null && cd "$(git rev-parse --git-common-dir 2>/dev/null || echo .git)" 2>/dev/null && pwd) || true`
    : folder;
  return `top=${top}; if [ -f ${below(join(copiesHome(place), "install.json"))} ]; then agentpack=${below(shellLauncher(place))}; fi`;
}

/** Shell that sets `$agentpack` to the command. A shared one names no path of this machine. */
export function findCommand(place: Place, shared: boolean, folder = "."): string {
  if (!shared)
    return `agentpack=${forShell(shellLauncher(place))}; [ -x "$agentpack" ] || { ${findMoved(place, folder)}; }`;
  const launcher = '"$(git rev-parse --git-common-dir 2>/dev/null || echo .git)/../.agentpack/bin/agentpack"';
  const fallback = '[ -x "$agentpack" ] || agentpack=$(command -v agentpack || true)';
  return `agentpack=${launcher}; ${fallback}`;
}

/**
 * One line for two shells. PowerShell ends the string at the backslash, and takes all after `#` for a comment. To sh,
 * the part for PowerShell is one string, which must therefore hold no `$`, backtick or double quote.
 */
const inBothShells = (powershell: string, sh: string): string =>
  `echo "\\" | Out-Null; try { ${powershell} } catch {}; exit 0 #" >/dev/null; ${sh}`;

const forPowerShell = (path: string): string =>
  `('${path.replace(/['$`"\u2018-\u201f]/g, (sign) => `'+[char]${sign.charCodeAt(0)}+'`)}')`;

/** The line that a client runs. It is silent and succeeds where Agentpack is missing. */
export function hookCommand(
  { place, shared, global }: Pick<Site, "place" | "shared" | "global">,
  target: Target,
): string {
  const words = `hook ${target}${global ? " --global" : ""}`;
  // On Windows, Copilot runs its own hooks and Claude Code's in PowerShell, and denies the tool if one fails.
  const both = (shared || WINDOWS) && (target === "claude" || target === "copilot");
  if (!shared && WINDOWS && !both) return `cmd /d /c "${launcherOf(place)}" ${words}`;
  // Claude Code runs a hook wherever the agent's shell has gone.
  // biome-ignore lint/suspicious/noTemplateCurlyInString: The shell expands it.
  const folder = target === "claude" ? '"${CLAUDE_PROJECT_DIR:-.}"' : ".";
  // A global hook looks for nothing in the repository.
  const find = global ? `agentpack=${forShell(shellLauncher(place))}` : findCommand(place, shared, folder);
  const sh = `${find}; [ -x "$agentpack" ] || exit 0; exec "$agentpack" ${words}`;
  return both ? inBothShells(`& ${shared ? "agentpack.cmd" : forPowerShell(launcherOf(place))} ${words}`, sh) : sh;
}
