import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { firstAttempt, write } from "../../ledger/write.ts";
import { BASELINE } from "../../model/events/checkpoints.ts";
import type { Task } from "../../model/folds/task.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { TaskStatus } from "../../model/passport.ts";
import { isInProgress, route } from "../../model/transitions.ts";
import { automaticCheckpoint } from "../checkpoints/automatic.ts";
import { currentTask, findTask } from "../tasks/select.ts";
import { addAll, putAside, stepsThrough } from "../tasks/steps.ts";
import { baselineOf, changesSoFar, currentElsewhere, refuseElsewhere, refuseSecondTask, release } from "./binding.ts";
import { move, taskToMove } from "./lifecycle.ts";
import { type PassportResult, passportResult } from "./result.ts";
import { clearPointer, newWorktree, orUndo } from "./site.ts";

/** Binds a task to this worktree, branch and HEAD. It changes none of the user's files. */
async function takeUp(
  ctx: Context,
  id: string,
  action: "switch" | "unblock" | "reopen",
  key: string | undefined,
): Promise<PassportResult> {
  const baseline = await baselineOf(ctx);
  const before = await ctx.store.current();
  const changed = before && (await currentTask(ctx)) ? await changesSoFar(ctx, before) : undefined;
  let parked: Task | undefined;

  await write(ctx, { name: `task-${action}`, ledger: id, key }, async (writer) => {
    const task = await writer.load(taskProjection(id));
    const current = await currentTask(ctx);
    const isCurrent = current?.passport.id === id;
    let statuses: TaskStatus[];
    // In progress in a worktree that is gone, or on another branch: it is parked from there first.
    if (
      action === "switch" &&
      isInProgress(task.passport.status) &&
      !(isCurrent && task.passport.branch === baseline.branch)
    ) {
      await refuseElsewhere(ctx, task);
      statuses = [...route("park", task.passport), "active"];
    } else {
      statuses = route(action, task.passport);
    }
    if (current && !isCurrent) {
      if (action === "unblock") refuseSecondTask(current);
      await putAside(writer, current, current.passport.id === before ? changed : undefined);
      if (isInProgress(current.passport.status)) parked = current;
    }
    // What verified the closed task says nothing of the work that follows.
    const verification = action === "reopen" ? { status: "unknown" as const, evidence: [], summary: "" } : undefined;
    const drafts = stepsThrough(task, statuses, { changed: before === id ? changed : undefined, verification });
    if (action === "reopen" && task.passport.automatic) drafts.push({ type: "task-named" });
    if (isCurrent && !statuses.includes("parked")) drafts.push({ type: "task-parked", changed });
    await release(ctx, writer, id);
    writer.point(ctx.store.worktree, id);
    return addAll(writer, id, [...drafts, { type: "task-held", ...baseline }]);
  });

  if (before !== id) await automaticCheckpoint(ctx, id, BASELINE, "As the task found the files");
  const result = await passportResult(ctx, id);
  if (!parked) return result;
  const message = `Parked "${oneLine(parked.passport.title, 80)}" first. Its edits are still in the worktree.`;
  const hint = `Go back with \`agentpack task switch ${parked.passport.id}\`.`;
  return { ...result, parked: parked.passport.id, findings: [{ code: "parked", message, hint }, ...result.findings] };
}

async function takeUpBeside(ctx: Context, { passport }: Task, key: string | undefined): Promise<PassportResult> {
  const { id } = passport;
  const operation = { name: "task-switch", ledger: id, key };
  if (!(await firstAttempt(ctx, operation))) {
    route("switch", passport);
    const site = await newWorktree(ctx, id);
    const { undo: _, ...hold } = site;
    await orUndo(site, (bound) =>
      write(ctx, operation, async (writer) => {
        const task = await writer.load(taskProjection(id));
        const drafts = stepsThrough(task, route("switch", task.passport), {});
        await clearPointer(ctx, writer, site.worktree, id);
        await release(ctx, writer, id);
        writer.point(site.worktree, id);
        bound();
        return addAll(writer, id, [...drafts, { type: "task-held", ...hold }]);
      }),
    );
  }
  return passportResult(ctx, id, true);
}

export async function switchTask(ctx: Context, { id, worktree, key }: Input<"switchTask">): Promise<PassportResult> {
  const task = await findTask(ctx, id);
  return worktree ? takeUpBeside(ctx, task, key) : takeUp(ctx, task.passport.id, "switch", key);
}

export async function reopenTask(ctx: Context, { id, key }: Input<"reopenTask">): Promise<PassportResult> {
  return takeUp(ctx, (await findTask(ctx, id)).passport.id, "reopen", key);
}

/** A task that is still current somewhere goes on there. Any other is taken up here. */
export async function unblockTask(ctx: Context, { key }: Input<"unblockTask">): Promise<PassportResult> {
  const task = await taskToMove(ctx, "unblock", key);
  const stays = task.held && ((await ctx.store.current()) === task.passport.id || (await currentElsewhere(ctx, task)));
  return stays ? move(ctx, task, { action: "unblock", key }) : takeUp(ctx, task.passport.id, "unblock", key);
}
