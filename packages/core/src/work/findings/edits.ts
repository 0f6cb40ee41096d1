import type { Finding } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import type { Passport, Role } from "../../model/passport.ts";
import { allowedBy, pathMatcher, protectedBy, scopeMatcher } from "../../model/scope.ts";

/** An empty scope is unrestricted. `foreign` are paths that are not even in the worktree. */
export async function outOfScope(
  { writeScope }: Passport,
  paths: string[],
  foreign: string[] = [],
): Promise<Finding[]> {
  if (writeScope.length === 0 || paths.length + foreign.length === 0) return [];
  const [covered, protects] = await Promise.all([scopeMatcher(writeScope), pathMatcher(protectedBy(writeScope))]);
  const guarded = paths.filter(protects);
  const allowed = allowedBy(writeScope);
  const outside = [
    ...paths.filter((path) => !covered(path) && !protects(path)),
    ...(allowed.length > 0 ? foreign : []),
  ];
  const findings = [
    guarded.length > 0 && {
      message: `The write scope protects ${listSome(guarded, 10)}.`,
      hint: "Leave those files as they were, and ask the user if the work needs them changed.",
    },
    outside.length > 0 && {
      message: `Outside the write scope (${listSome(allowed, 4)}): ${listSome(outside, 10)}.`,
      hint: "Leave those files as they were, or widen the scope with `agentpack task update --write-scope <path>`.",
    },
  ];
  return findings.flatMap((finding) => (finding ? { code: "out-of-scope", ...finding } : []));
}

export function readOnlyRole(role: Role, paths: string[]): Finding {
  return {
    code: "read-only-role",
    message: `The ${role} may not edit files${paths.length > 0 ? `: ${listSome(paths, 10)}` : ""}.`,
    hint: "Ask for the change with `agentpack note <text> --to builder`.",
  };
}
