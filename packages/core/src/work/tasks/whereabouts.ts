import type { Context } from "../../ledger/context.ts";
import { write } from "../../ledger/write.ts";
import type { Task } from "../../model/folds/task.ts";
import type { BranchFate, GitHead } from "../../model/ports/workspace.ts";

/** How the worktree stands to a task's branch. */
type Whereabouts = "here" | BranchFate;

/** Git's logs are read once for a use case. Its settings are read anew for each, and so stand for it. */
const asked = new WeakMap<Context["config"], Map<string, Promise<BranchFate>>>();

export async function whereabouts(ctx: Context, { passport, boundAt }: Task, git?: GitHead): Promise<Whereabouts> {
  const { repository } = ctx.workspace;
  const now = git ?? (await repository.head());
  const { id, branch, baseHead: head, createdAt } = passport;
  if (now.branch === branch || !now.head || !(branch || head)) return "here";
  if (!branch || !repository.branchFate) return "left";
  const fates = asked.get(ctx.config) ?? new Map<string, Promise<BranchFate>>();
  const key = `${id} ${branch} ${now.branch}`;
  const fate = fates.get(key) ?? repository.branchFate({ branch, head, ts: boundAt ?? createdAt });
  asked.set(ctx.config, fates.set(key, fate));
  return fate;
}

/** What happens in the worktree then is not the task's business. */
export const isAway = (where: Whereabouts): boolean => where === "left" || where === "merged";

/** Whether this worktree's files are the task's at this moment. */
export const hasTheFiles = async (ctx: Context, task: Task): Promise<boolean> =>
  task.held && !task.passport.closedAt && task.holder === ctx.store.worktree && !isAway(await whereabouts(ctx, task));

/** Moves a task to the branch that was made or renamed from its own. */
export async function follow(ctx: Context, task: Task): Promise<Whereabouts> {
  const { branch, head } = await ctx.workspace.repository.head();
  const where = await whereabouts(ctx, task, { branch, head });
  if (where !== "continued" || !branch || task.holder !== ctx.store.worktree) return where;
  const ledger = task.passport.id;
  await write(ctx, { name: "task-follow", ledger, key: undefined }, (writer) =>
    writer.add(ledger, { type: "task-followed", branch, head }, writer.id),
  );
  task.passport.branch = branch;
  return "here";
}
