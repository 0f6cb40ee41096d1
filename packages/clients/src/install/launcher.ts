import { realpathSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "@agentpack/core";
import type { Target } from "../names.ts";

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
export function launcherFiles(place: Place, { node, script }: Program): [string, string][] {
  const gone = "Agentpack is no longer where it was installed. Install it again, then run: agentpack doctor --fix";
  const sh = `#!/bin/sh
# Written by \`agentpack install\`.
node=${forShell(node)}
script=${forShell(script)}
[ -x "$node" ] || node=$(command -v node)
[ -n "$node" ] && [ -f "$script" ] && exec "$node" "$script" "$@"
[ -n "$node" ] && other=$(command -v agentpack) && ! [ "$other" -ef "$0" ] && exec "$other" "$@"
[ "$1" = hook ] && exit 0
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

/** Shell that sets `$agentpack` to the command. A shared one names no path of this machine. */
export function findCommand(place: Place, shared: boolean): string {
  if (!shared) return `agentpack=${forShell(shellLauncher(place))}`;
  const launcher = '"$(git rev-parse --git-common-dir 2>/dev/null || echo .git)/../.agentpack/bin/agentpack"';
  const fallback = '[ -x "$agentpack" ] || agentpack=$(command -v agentpack || true)';
  return `agentpack=${launcher}; ${fallback}`;
}

/** The line that a client runs. It is silent and succeeds where Agentpack is missing. */
export function hookCommand(place: Place, target: Target, shared: boolean): string {
  if (shared) return `${findCommand(place, true)}; [ -x "$agentpack" ] || exit 0; exec "$agentpack" hook ${target}`;
  if (WINDOWS && target !== "claude") return `cmd /d /c "${launcherOf(place)}" hook ${target}`;
  const launcher = forShell(shellLauncher(place));
  return `[ -x ${launcher} ] || exit 0; exec ${launcher} hook ${target}`;
}
