import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import type { Writer } from "../../ledger/write.ts";
import type { Task } from "../../model/folds/task.ts";
import type { GitHead } from "../../model/ports/workspace.ts";
import { isInProgress } from "../../model/transitions.ts";
import { automaticCheckpoint } from "../checkpoints/automatic.ts";
import { taskChanges } from "../tasks/changes.ts";
import { loadTask } from "../tasks/select.ts";
import { hasTheFiles } from "../tasks/whereabouts.ts";

/** What a worktree looks like as it takes a task. The task's changes are counted from here. */
export interface Baseline extends GitHead {
  fingerprint: string | null;
}

/** The id of the worktree's content, if its manifest could be kept. */
export async function savedFingerprint(ctx: Context): Promise<string | null> {
  try {
    const scan = await ctx.workspace.files.scan();
    return (await scan.save()) ? scan.fingerprint : null;
  } catch (error) {
    if (error instanceof AgentpackError) return null;
    throw error;
  }
}

export async function baselineOf(ctx: Context): Promise<Baseline> {
  return { ...(await ctx.workspace.repository.head()), fingerprint: await savedFingerprint(ctx) };
}

/** For a task that is about to be put aside or closed. It keeps the files too, since later ones are other work. */
export async function changesSoFar(ctx: Context, id: string): Promise<string[] | undefined> {
  const changed = await taskChanges(ctx, id, (await readOutline(ctx, id)).events);
  const task = changed?.length ? await loadTask(ctx, id) : null;
  // An automatic task shares its worktree, and its hooks have saved each of its edits.
  if (task && !task.passport.automatic && (await hasTheFiles(ctx, task)))
    await automaticCheckpoint(ctx, id, "task end", "As the task left the files");
  return changed ?? undefined;
}

/** The path of another worktree that still exists and has this task as its current one. */
export async function currentElsewhere(ctx: Context, { passport }: Task): Promise<string | undefined> {
  const worktrees = await ctx.store.worktrees();
  return (
    worktrees.find(({ name, path, current }) => current === passport.id && name !== ctx.store.worktree && path)?.path ??
    undefined
  );
}

export async function refuseElsewhere(ctx: Context, task: Task): Promise<void> {
  const { id, status } = task.passport;
  const path = isInProgress(status) && (await currentElsewhere(ctx, task));
  if (!path) return;
  const hint = `Work on it there, or first run \`agentpack task park --task ${id}\`.`;
  throw new AgentpackError("task-held-elsewhere", `Task ${id} is ${status} in the worktree ${path}.`, hint);
}

export function refuseSecondTask(current: Task | null): void {
  if (!current || !isInProgress(current.passport.status)) return;
  const { id, title, status } = current.passport;
  throw new AgentpackError(
    "task-in-progress",
    `This worktree already has a task that is ${status}: "${oneLine(title, 80)}" (${id}).`,
    "Keep using it (`agentpack task update`), park it (`agentpack task park`), or use a separate worktree (`agentpack task start <title> --worktree`).",
  );
}

/** Leaves the task current in no worktree. */
export async function release(ctx: Context, writer: Writer, id: string): Promise<void> {
  for (const { name, current } of await ctx.store.worktrees()) if (current === id) writer.point(name, null);
}
