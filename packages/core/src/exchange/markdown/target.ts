import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { automaticTitle, type Task } from "../../model/folds/task.ts";
import { loadTasks } from "../../work/tasks/all-tasks.ts";
import { currentTask, findTask, isOpen } from "../../work/tasks/select.ts";
import { withTitles } from "../../work/tasks/title.ts";
import type { Handoff } from "./handoff.ts";
import { standsFor } from "./known.ts";

export const titleOf = ({ title, objective }: Handoff): string | undefined =>
  title ?? (objective && oneLine(objective, 80));

/** The task that a document belongs to, or null if it needs a new one. `mark` ends the id of a task made from it. */
export async function findTarget(
  ctx: Context,
  handoff: Handoff,
  mark: string,
  sameRoot: boolean,
): Promise<Task | null> {
  if (ctx.task !== undefined) return findTask(ctx, ctx.task);
  const tasks = await loadTasks(ctx);
  const exported = handoff.exported?.task;
  const same =
    tasks.find(({ passport: { id } }) => id === exported) ??
    tasks.find(({ passport: { id } }) => id.endsWith(`_${mark}`));
  if (same) return findTask(ctx, same.passport.id);
  const current = await currentTask(ctx);
  const title = titleOf(handoff);
  if (!title) return current;
  const namesakes = await withTitles(ctx, [current ?? [], tasks.filter(isOpen).reverse()].flat());
  // A tight budget cuts an export's title before its objective.
  const namesake = namesakes.find(
    ({ passport }) =>
      standsFor(title.toLowerCase(), passport.title.toLowerCase()) ||
      (!handoff.title && standsFor(handoff.objective ?? "", passport.objective)),
  );
  // The export of an automatic task has no id, and its title is from a chat or from the files edited so far.
  const automatic =
    sameRoot && handoff.exported?.automatic ? namesakes.filter(({ passport }) => passport.automatic) : [];
  const found =
    namesake ??
    automatic.find(({ passport, files = {} }) =>
      title.startsWith(automaticTitle(passport.branch, Object.keys(files).slice(0, 1))),
    );
  return found ? findTask(ctx, found.passport.id) : null;
}
