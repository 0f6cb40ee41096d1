import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { isProgram } from "./agent/find.ts";

const BUILT_IN = /^(?:cd|echo|exit|exec|eval|export|set|source|test|true|false|command|time|call|[.:])$/;

/** The program of a plain command, if there is none by that name. Only a shell can tell for any other line. */
export function missingProgram(command: string, cwd: string): string | undefined {
  const program = /^\s*([\w./+-]+)(?:\s[^;&|\n]*)?$/.exec(command)?.[1];
  if (!program || BUILT_IN.test(program)) return undefined;
  const onWindows = process.platform === "win32";
  const folders = program.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter);
  const found = onWindows
    ? [".", ...folders].some((folder) =>
        ["", ".exe", ".com", ".cmd", ".bat"].some((ending) => existsSync(resolve(cwd, folder, program + ending))),
      )
    : folders.some((folder) => isProgram(resolve(cwd, folder, program)));
  return found ? undefined : program;
}
