import type { Place } from "@agentpack/core";
import { foldersAbove, toRaw } from "../files/raw-path.ts";
import { records, runGit } from "../repository/native.ts";

/** Git answers with the ignore file, line, pattern and path. */
const FIELDS = 4;

/** Git's answer where it gives one, which it does not for a path behind a link or in a submodule. Else the rules'. */
export async function ignoredAmong(place: Place, paths: string[]): Promise<string[]> {
  const ignored: string[] = [];
  let next = 0;
  while (next < paths.length) {
    const asked = paths.slice(next);
    const input = asked.map((path) => `./${path}\0`).join("");
    const args = ["check-ignore", "-z", "--stdin", "--verbose", "--non-matching"];
    const answers = place.git ? records((await runGit(place.root, args, { input })).output) : [];
    for (let at = 0; at + FIELDS <= answers.length; at += FIELDS, next++) {
      if (/^[^!]/.test(answers[at + 2] ?? "")) ignored.push(paths[next] as string);
    }
    if (next === paths.length) break;
    const matches = (await import("../scan/ignore-files.ts")).readIgnoreFiles(place.root, place.git?.commonDir);
    for (const path of paths.slice(next, place.git ? next + 1 : undefined)) {
      const raw = toRaw(path);
      if (foldersAbove(raw).some((folder) => matches(folder, true)) || matches(raw, false)) ignored.push(path);
      next++;
    }
  }
  return ignored;
}
