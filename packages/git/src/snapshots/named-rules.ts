import type { Place } from "@agentpack/core";
import { foldersAbove, type RawPath, toText } from "../files/raw-path.ts";
import { git, records, runGit } from "../repository/native.ts";
import { type IgnoreRules, ignoreRules } from "../scan/ignored.ts";

/** Source, line, pattern and path. */
const FIELDS = 4;

/** Ignore rules that answer only for `paths`, which exist and include their folders. Git lists no folder for them. */
export async function rulesFor(place: Place, paths: RawPath[]): Promise<IgnoreRules> {
  const inFull = () => ignoreRules(place.root, place.git);
  if (!place.git) return inFull();
  // With `./`, a leading colon is part of the name.
  const input = paths.map((path) => `./${toText(path)}\0`).join("");
  const asked = await runGit(place.root, ["check-ignore", "--no-index", "-z", "-v", "-n", "--stdin"], { input });
  // The exit code is also 1 when nothing is ignored, so a whole answer is the sign of success.
  const answer = records(asked.output);
  if (answer.length !== paths.length * FIELDS) return inFull();
  const ignored = new Set(paths.filter((_, index) => /^[^!]/.test(answer[index * FIELDS + 2] ?? "")));

  // The index grows with the worktree, and matters only where a rule matches.
  const covered = [...ignored].map((path) => `:(literal)${toText(path)}`);
  const listed = covered.length > 0 ? await git(place.root, ["ls-files", "-z", "--cached", "--", ...covered]) : "";
  if (listed === null) return inFull();
  const tracked = new Set(records(listed));
  return { matches: (path) => ignored.has(path), tracked, holdTracked: new Set([...tracked].flatMap(foldersAbove)) };
}
