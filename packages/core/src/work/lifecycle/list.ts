import type { Context } from "../../ledger/context.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { Passport } from "../../model/passport.ts";
import { allowedBy, isWithin, scopeMatcher } from "../../model/scope.ts";
import { isClosed } from "../../model/transitions.ts";
import { loadTasks } from "../tasks/all-tasks.ts";
import { withTitles } from "../tasks/title.ts";
import { finishedTasks } from "./finished.ts";

/** A task as lists show it. */
export interface TaskSummary extends Pick<Passport, "id" | "title" | "status" | "branch" | "updatedAt" | "automatic"> {
  /** True for this worktree's current task. */
  current: boolean;
}

function mentions({ id, title, objective, tags }: Passport, query: string): boolean {
  const text = [id, title, objective, ...tags].join("\n").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

async function claims({ writeScope }: Passport, path: string): Promise<boolean> {
  const allowed = allowedBy(writeScope);
  return (
    allowed.some((entry) => isWithin(entry, path)) || (allowed.length > 0 && (await scopeMatcher(writeScope))(path))
  );
}

/** Oldest first. */
export async function listTasks(ctx: Context, input: Input<"listTasks">): Promise<{ tasks: TaskSummary[] }> {
  const current = await ctx.store.current();
  const scope = input.scope && (await ctx.workspace.files.resolve(input.scope));
  const tasks: TaskSummary[] = [];
  const all = await loadTasks(ctx);
  // Finished automatic tasks are there for whoever looks for them.
  const hidden = input.query || input.status?.length ? new Set() : await finishedTasks(ctx, all);
  for (const { passport } of await withTitles(ctx, all)) {
    if (hidden.has(passport.id)) continue;
    const { id, title, status, branch, updatedAt } = passport;
    if ((input.status?.length && !input.status.includes(status)) || (input.open && isClosed(status))) continue;
    if ((input.query && !mentions(passport, input.query)) || (scope && !(await claims(passport, scope)))) continue;
    tasks.push({
      id,
      title,
      status,
      current: id === current && !isClosed(status),
      branch,
      updatedAt,
      ...(passport.automatic && { automatic: true }),
    });
  }
  return { tasks };
}
