import type { Finding } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import type { Passport, Role } from "../../model/passport.ts";
import { pathMatcher } from "../../model/scope.ts";

/** An empty scope is unrestricted. `foreign` are paths that are not even in the worktree. */
export async function outOfScope(
  { writeScope }: Passport,
  paths: string[],
  foreign: string[] = [],
): Promise<Finding[]> {
  if (writeScope.length === 0 || paths.length + foreign.length === 0) return [];
  const covered = await pathMatcher(writeScope);
  const outside = [...paths.filter((path) => !covered(path)), ...foreign];
  if (outside.length === 0) return [];
  return [
    {
      code: "out-of-scope",
      message: `Outside the write scope (${listSome(writeScope, 4)}): ${listSome(outside, 10)}.`,
      hint: "Leave those files as they were, or widen the scope with `agentpack task update --write-scope <path>`.",
    },
  ];
}

export function readOnlyRole(role: Role, paths: string[]): Finding {
  return {
    code: "read-only-role",
    message: `The ${role} may not edit files${paths.length > 0 ? `: ${listSome(paths, 10)}` : ""}.`,
    hint: "Ask for the change with `agentpack note <text> --to builder`.",
  };
}
