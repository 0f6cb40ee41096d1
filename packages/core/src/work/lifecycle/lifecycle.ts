import type { Context } from "../../ledger/context.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { firstAttempt, write } from "../../ledger/write.ts";
import type { Task } from "../../model/folds/task.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { TaskStatus } from "../../model/passport.ts";
import { type Action, isClosed, route } from "../../model/transitions.ts";
import { requireTask } from "../tasks/select.ts";
import { addAll, type Particulars, stepsThrough } from "../tasks/steps.ts";
import { hasTheFiles } from "../tasks/whereabouts.ts";
import { readStanding } from "../verdict/read.ts";
import { changesSoFar, release } from "./binding.ts";
import { type PassportResult, passportResult } from "./result.ts";

/** The task to move. A move may clear the pointer, so a retry looks for the task that its key moved. */
export async function taskToMove(
  ctx: Context,
  action: Action,
  key: string | undefined,
  typed = ctx.task,
): Promise<Task> {
  if (key !== undefined && typed === undefined) {
    for (const ledger of await ctx.store.tasks()) {
      if (await firstAttempt(ctx, { name: `task-${action}`, ledger, key })) return requireTask(ctx, ledger);
    }
  }
  return requireTask(ctx, typed);
}

interface Move {
  action: Action;
  key: string | undefined;
  /** Runs under the lock, once the table has allowed the move. */
  particulars?(task: Task): Particulars | Promise<Particulars>;
  /** Stands in for the table's route. */
  through?(task: Task): TaskStatus[] | undefined;
  fresh?: string[];
}

/** Moves a task by the table of transitions. */
export async function move(
  ctx: Context,
  { passport: { id } }: Task,
  { action, key, fresh, ...move }: Move,
): Promise<PassportResult> {
  const { head } = await ctx.workspace.repository.head();
  const changed = ["park", "close", "abandon"].includes(action) ? await changesSoFar(ctx, id) : undefined;
  await write(ctx, { name: `task-${action}`, ledger: id, key }, async (writer) => {
    const task = await writer.load(taskProjection(id));
    const statuses = move.through?.(task) ?? route(action, task.passport);
    const drafts = stepsThrough(task, statuses, { head, changed, fresh, ...(await move.particulars?.(task)) });
    if (statuses.some((status) => status === "parked" || isClosed(status))) await release(ctx, writer, id);
    return addAll(writer, id, drafts);
  });
  return passportResult(ctx, id);
}

export async function parkTask(ctx: Context, { key }: Input<"parkTask">): Promise<PassportResult> {
  return move(ctx, await taskToMove(ctx, "park", key), { action: "park", key });
}

export async function blockTask(ctx: Context, { key, reason }: Input<"blockTask">): Promise<PassportResult> {
  return move(ctx, await taskToMove(ctx, "block", key), { action: "block", key, particulars: () => ({ reason }) });
}

export async function abandonTask(ctx: Context, { id, key, reason }: Input<"abandonTask">): Promise<PassportResult> {
  const task = await taskToMove(ctx, "abandon", key, id);
  const fresh = (await hasTheFiles(ctx, task)) ? (await readStanding(ctx, task.passport.id)).fresh : undefined;
  return move(ctx, task, { action: "abandon", key, fresh, particulars: () => ({ reason }) });
}
