import type { Context } from "../../ledger/context.ts";
import { readHistory } from "../../ledger/history.ts";
import type { Task } from "../../model/folds/task.ts";
import type { Situation } from "../../resume/situation.ts";
import { lastClosedHere, loadTasks } from "../../work/tasks/all-tasks.ts";
import { isTrunk } from "../../work/tasks/branch.ts";
import { isOpen, selectTask } from "../../work/tasks/select.ts";
import { isAway, whereabouts } from "../../work/tasks/whereabouts.ts";

/** Of a branch's tasks, one that was given up says least, and one that a person started says most. */
const rank = ({ passport: { status, automatic, createdAt } }: Task, namedFirst: boolean): string =>
  `${Number(status !== "abandoned")} ${Number(namedFirst && !automatic)} ${createdAt}`;

/** The task at hand, or else the branch's. Null where the work has since gone on outside any task. */
export async function taskToReport(ctx: Context, named: string | undefined): Promise<Task | null> {
  const selected = await selectTask(ctx);
  if (selected && (ctx.task !== undefined || (!named && !isAway(await whereabouts(ctx, selected))))) return selected;
  const branch = named ?? (await ctx.workspace.repository.head()).branch;
  const tasks = await loadTasks(ctx);
  const namedFirst = !isTrunk(branch);
  const ofBranch = tasks.filter(({ passport }) => passport.branch === branch);
  const latest = ofBranch.sort((a, b) => (rank(a, namedFirst) < rank(b, namedFirst) ? -1 : 1)).at(-1);
  if (named) return latest ?? null;
  if (selected) return latest ?? selected;
  const closed = lastClosedHere(ctx, tasks);
  const task = latest && !(closed && ofBranch.includes(closed) && isOpen(latest) && latest.holder) ? latest : closed;
  if (!task) return null;
  const outside = (await readHistory(ctx, null)).events.findLast(
    ({ type, worktree }) =>
      worktree === ctx.store.worktree && type !== "source" && (task.holder || type === "decision"),
  );
  return outside && outside.ts > (task.passport.closedAt ?? task.passport.updatedAt) ? null : task;
}

/** Nothing marks a next action as done, so those that work has followed are left out. */
export async function stillToDo(ctx: Context, situation: Situation, changed: string[] | null): Promise<string[]> {
  const { task, state, git } = situation;
  if (!task) return state.nextActions;
  const { planned, passport } = task;
  if (!isOpen(task) || !planned || (planned.head && planned.head !== git.head)) return [];
  return (await ctx.workspace.files.touchedSince(changed ?? [], planned.ts)).length > 0 ? [] : passport.nextActions;
}
