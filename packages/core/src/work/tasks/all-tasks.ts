import { cacheAt } from "../../ledger/cache.ts";
import type { Context } from "../../ledger/context.ts";
import { loadView } from "../../ledger/view.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { emptyTask, type Task } from "../../model/folds/task.ts";
import { exists } from "./select.ts";

/** Each task as it was at one revision of its files. */
type Index = [revision: string, task: Task][];

/** Fewer tasks than this are quicker to read again than to cache. */
const WORTH_INDEXING = 20;

/** An index from a release whose tasks had other fields is not used. */
const saved = cacheAt<Index>("cache/tasks.json", JSON.stringify([3, emptyTask("")]));

/** `plain` is false for a task with a hand edit or a warning, which must be noticed again each time. */
async function readTask(ctx: Context, id: string): Promise<{ task: Task; plain: boolean }> {
  let warned = false;
  const warn: Context["warn"] = (finding) => {
    warned = true;
    ctx.warn(finding);
  };
  const { state, edit } = await loadView({ ...ctx, warn }, taskProjection(id));
  return { task: state, plain: !edit && !warned };
}

/** Every task, oldest first. */
export async function loadTasks(ctx: Context): Promise<Task[]> {
  const ids = await ctx.store.tasks();
  // Revisions come before the reads, so that a change in between makes an entry miss rather than lie.
  const revisions = ids.length >= WORTH_INDEXING ? await ctx.store.revisions?.(ids) : undefined;
  const known = new Map((revisions && (await saved.read(ctx)))?.map((entry) => [entry[1].passport.id, entry]));
  const tasks: Task[] = [];
  const index: Index = [];
  let added = 0;
  for (const [i, id] of ids.entries()) {
    const revision = revisions?.[i];
    const entry = known.get(id);
    const hit = entry !== undefined && entry[0] === revision;
    const { task, plain } = hit ? { task: entry[1], plain: true } : await readTask(ctx, id);
    tasks.push(task);
    if (!revision || !plain) continue;
    index.push([revision, task]);
    if (!hit) added++;
  }
  if (added >= WORTH_INDEXING) await saved.save(ctx, index);
  const age = ({ passport }: Task) => passport.createdAt + passport.id;
  return tasks.filter(exists).sort((a, b) => (age(a) < age(b) ? -1 : 1));
}

/** Closing leaves no task current, so some commands then speak of the one that this worktree closed last. */
export function lastClosedHere(ctx: Context, tasks: Task[]): Task | undefined {
  const closed = tasks.filter(({ passport, holder }) => passport.closedAt && holder === ctx.store.worktree);
  return closed.sort((a, b) => Date.parse(a.passport.closedAt ?? "") - Date.parse(b.passport.closedAt ?? "")).at(-1);
}
