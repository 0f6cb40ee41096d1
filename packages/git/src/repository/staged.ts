import { AgentpackError, type Place } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { AUTO_MERGE, mergeHeads } from "./merging.ts";
import { records, runGit } from "./native.ts";

const STAGED = ["diff", "--cached", "--name-only", "-z", "--no-renames", "--ignore-submodules=none"];

function unknown(problem: string): AgentpackError {
  const hint = "Name the files instead: `agentpack task gate --file <path>`.";
  return new AgentpackError("git-failed", `Cannot tell which files are staged: ${problem}.`, hint);
}

export async function stagedPaths(place: Place): Promise<string[]> {
  if (!place.git) throw unknown(`${place.root} is not a git worktree`);
  // `git commit -a` and `git commit <path>` show their hooks a temporary index.
  const env = { GIT_INDEX_FILE: process.env.GIT_INDEX_FILE || undefined };
  const against = (...tree: string[]) => runGit(place.root, [...STAGED, ...tree, "--"], { env });
  const heads = mergeHeads(place.git.dir);
  const sides = heads.length > 0 ? [...heads, AUTO_MERGE] : [];
  const [staged, ...others] = await Promise.all([against(), ...sides.map((side) => against(side))]);
  if (!staged.ok) throw unknown(staged.problem);
  const differing = others.filter((other) => other.ok).map((other) => new Set(records(other.output)));
  const own = records(staged.output).filter((path) => differing.every((paths) => paths.has(path)));
  return [...new Set(own.map(toText))].sort();
}
