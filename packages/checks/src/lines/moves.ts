import { among, readArguments } from "./flags.ts";
import type { Invocation } from "./wrappers.ts";

const MOVING = "stash checkout switch reset restore revert rebase merge pull cherry-pick bisect apply am clean";

/** It puts other content into the worktree. */
export function movesContent({ program, words }: Invocation): boolean {
  const args = words.slice(1);
  if (program === "gh") return args[0] === "pr" && args[1] === "checkout";
  if (program !== "git") return false;
  const [at = args.length] = readArguments(args, "-C -c --git-dir --work-tree", 1).operands;
  const [verb = "", first = "", ...rest] = args.slice(at);
  if (verb === "stash" && among("list show", first)) return false;
  if (among("checkout switch", verb) && among("-b -c", first) && rest.length === 1) return false;
  return among(MOVING, verb);
}
