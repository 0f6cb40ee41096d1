import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { loadView } from "../../ledger/view.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { type Writer, write } from "../../ledger/write.ts";
import type { Draft, LedgerEvent } from "../../model/events/all.ts";
import type { Task } from "../../model/folds/task.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { slugOf, slugOfId } from "../../model/task-id.ts";
import { closedHint, isClosed } from "../../model/transitions.ts";
import { isHere, readIndex } from "../chats/ledger/read.ts";

export async function loadTask(ctx: Context, id: string): Promise<Task> {
  const { state, edit } = await loadView(ctx, taskProjection(id));
  const version: number = edit?.newerVersion ?? state.passport.schemaVersion;
  if (version === 1) return state;
  const message = `Task ${id} has a passport of version ${version}, and this release reads version 1. It was left untouched.`;
  throw new AgentpackError("task-incompatible", message, "Upgrade Agentpack, or name another task with --task.");
}

/** False for a pointer or folder with no events behind it. */
export const exists = (task: Task): boolean => task.passport.createdAt !== "";

export const isOpen = (task: Task): boolean => exists(task) && !isClosed(task.passport.status);

/** The one of these ids that an id, a unique prefix or a slug names. */
export function matchTaskId(ids: string[], typed: string): string | undefined {
  const name = typed.trim().toLowerCase();
  const slug = slugOf(name);
  const rules = [
    (id: string) => id === name,
    (id: string) => slug !== "" && slugOfId(id) === slug,
    (id: string) => id.startsWith(name) || id.startsWith(`task_${name}`) || id.endsWith(`_${name}`),
    (id: string) => slug !== "" && slugOfId(id).startsWith(slug),
  ];
  const matches =
    rules.map((rule) => ids.filter((id) => rule(id.toLowerCase()))).find((found) => found.length > 0) ?? [];
  if (matches.length <= 1) return matches[0];
  const hint = `Use one of these ids: ${matches.slice(-5).join(", ")}.`;
  throw new AgentpackError("ambiguous-task", `"${oneLine(typed, 80)}" fits ${matches.length} tasks.`, hint);
}

/** A task that began as an automatic one has nothing of its title in its id. */
async function matchTitle(ctx: Context, typed: string): Promise<string | undefined> {
  const slug = slugOf(typed);
  const tasks = slug ? await (await import("./all-tasks.ts")).loadTasks(ctx) : [];
  const fitting = tasks.filter(({ passport }) => !passport.automatic && slugOf(passport.title).startsWith(slug));
  return fitting.length === 1 ? fitting[0]?.passport.id : undefined;
}

export async function findTask(ctx: Context, typed: string): Promise<Task> {
  const id = matchTaskId((await ctx.store.tasks()).sort(), typed) ?? (await matchTitle(ctx, typed));
  const task = id && (await loadTask(ctx, id));
  if (task && exists(task)) return task;
  if (task) {
    const message = `Task ${task.passport.id} has a folder, but no ledger that this release can read.`;
    throw new AgentpackError("task-incompatible", message, "Bring back its events.jsonl, or name another task.");
  }
  const message = `No task matches "${oneLine(typed, 80)}".`;
  throw new AgentpackError("unknown-task", message, "See them all with `agentpack task list`.");
}

/** This worktree's current task. A pointer to a closed or missing task counts as none. */
export async function currentTask(ctx: Context): Promise<Task | null> {
  const id = await ctx.store.current();
  if (!id) return null;
  const task = /^task_[^/\\:\p{Cc}]{1,200}$/u.test(id) ? await loadTask(ctx, id) : null;
  if (task && isOpen(task)) return task;
  ctx.warn({
    code: "closed-current",
    message: `This worktree points to "${oneLine(id, 80)}", a task that is closed or missing, so no task is current.`,
    hint: "Pick one with `agentpack task switch <id>`, or run `agentpack task start <title>`.",
  });
  return null;
}

/** The task that the caller means: the one named, its chat's, the current one, or the latest automatic one. */
export async function selectTask(ctx: Context, typed: string | undefined = ctx.task): Promise<Task | null> {
  if (typed !== undefined) return findTask(ctx, typed);
  const chats = (await readIndex(ctx)).filter((chat) => isHere(ctx, chat));
  return chats.length === 0 ? currentTask(ctx) : (await import("./choose.ts")).chooseTask(ctx, chats);
}

export const selectLedger = async (ctx: Context): Promise<LedgerId> => (await selectTask(ctx))?.passport.id ?? null;

/** The ledger of the task that is named or current, whatever chats do. */
export const namedLedger = async (ctx: Context): Promise<LedgerId> =>
  (await (ctx.task === undefined ? currentTask(ctx) : findTask(ctx, ctx.task)))?.passport.id ?? null;

/** Where a typed decision, dead end or note goes. What is said during an automatic task must reach later ones. */
export function placeOfRecord(task: Task | null): { ledger: LedgerId; during?: string } {
  return task?.passport.automatic ? { ledger: null, during: task.passport.id } : { ledger: task?.passport.id ?? null };
}

export function noTask(): AgentpackError {
  const hint =
    "Run `agentpack task start <title>`, or pick one from `agentpack task list` with `agentpack task switch <id>`.";
  return new AgentpackError("no-task", "This worktree has no current task.", hint);
}

export async function requireTask(ctx: Context, typed?: string): Promise<Task> {
  const task = await selectTask(ctx, typed);
  if (!task) throw noTask();
  return task;
}

export function refuseClosed({ passport }: Task): void {
  if (isClosed(passport.status)) {
    throw new AgentpackError("task-closed", `Task ${passport.id} is ${passport.status}.`, closedHint(passport.id));
  }
}

/** Writes one record to a ledger that is still open. */
export function writeRecord(
  ctx: Context,
  operation: { name: string; ledger: LedgerId; key: string | undefined },
  draft: (writer: Writer) => Draft | Promise<Draft>,
): Promise<LedgerEvent> {
  return write(ctx, operation, async (writer) => {
    // A current task that was closed a moment ago still takes the record: only a named one refuses it.
    if (operation.ledger && ctx.task !== undefined) refuseClosed(await writer.load(taskProjection(operation.ledger)));
    return writer.add(operation.ledger, await draft(writer), writer.id);
  });
}
