import type { Finding } from "../../base/error.ts";
import { listSome, plural } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Task } from "../../model/folds/task.ts";
import type { Passport } from "../../model/passport.ts";
import { allowedBy, isWithin, mayOverlap, protectedBy } from "../../model/scope.ts";
import { isOpen } from "../tasks/select.ts";

const MAX_NAMED = 3;
const HINT = "Narrow a scope with `agentpack task update --remove write-scope=<path>`, or agree who edits what.";

/** The other open tasks, in any worktree, that claim part of this write scope. An empty scope claims nothing. */
export async function overlapFindings(passport: Passport, tasks: Task[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const task of tasks.toReversed()) {
    const { id, status, writeScope } = task.passport;
    if (id === passport.id || !isOpen(task)) continue;
    const shared: string[] = [];
    for (const theirs of allowedBy(writeScope)) {
      const ours = allowedBy(passport.writeScope).filter(
        (entry) => !protectedBy(writeScope).some((path) => isWithin(entry, path)),
      );
      const scope = [...ours, ...passport.writeScope.filter((entry) => entry.startsWith("!"))];
      if (await mayOverlap(scope, theirs)) shared.push(theirs);
    }
    if (shared.length === 0) continue;
    const where =
      task.held && task.holder ? ` in ${task.holder === "." ? "the main worktree" : oneLine(task.holder, 80)}` : "";
    findings.push({
      code: "scope-overlap",
      message: `${id} (${status}${where}) also claims ${listSome(shared, 4)}.`,
      hint: HINT,
    });
  }
  if (findings.length <= MAX_NAMED + 1) return findings;
  const message = `${plural(findings.length - MAX_NAMED, "more task")} claim part of this write scope.`;
  return [
    ...findings.slice(0, MAX_NAMED),
    { code: "scope-overlap", message, hint: "See `agentpack task list --open --scope <path>`." },
  ];
}
