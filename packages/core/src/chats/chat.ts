import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Passport } from "../passport/schema.ts";
import { currentTask, isOpen, loadTask, matchTaskId } from "../passport/select.ts";
import { isAway } from "../passport/transitions.ts";
import type { LedgerId } from "../ports/store.ts";
import { addLast, ownTrail, readTrails, type Trail, updateTrail } from "./trail.ts";

/** One hook's view of its chat. */
export interface Chat {
  /** Names the chat's task, where it has one. */
  ctx: Context;
  trail: Trail;
  trails: Trail[];
  passport: Passport | null;
  /** The worktree is on another branch than the task's, as it also is during a rebase. */
  away: boolean;
  /** Where its records go. */
  ledger: LedgerId;
  update<Result>(change: (trail: Trail) => Result): Promise<Result>;
  /** Null if the work is not done in the hook's time. It is then named in the next resume, if `what` is given. */
  inTime<Value>(work: Promise<Value>, what?: string): Promise<Value | null>;
}

/**
 * A chat keeps its task while that is open, whatever other chats do. `follow` takes the worktree's current one. A task
 * that the caller names comes first: a pipeline's agent may read in a worktree where the user's own task is current.
 */
export async function openChat(
  base: Context,
  { follow = false, timeLimitMs = Number.POSITIVE_INFINITY },
): Promise<Chat> {
  const deadline = base.now().getTime() + timeLimitMs;
  const trails = await readTrails(base);
  const trail = ownTrail(base, trails);
  const named = base.task && matchTaskId(await base.store.tasks(), base.task);
  const id = named || (follow ? null : trail.task);
  const kept = id ? await loadTask(base, id) : null;
  const passport = (kept && isOpen(kept) ? kept : await currentTask(base))?.passport ?? null;
  const away = passport !== null && isAway(passport, await base.workspace.repository.head());
  const update: Chat["update"] = (change) =>
    updateTrail(base, (own) => {
      own.task = passport?.id ?? null;
      own.at = own.hookAt = base.now().toISOString();
      return change(own);
    });

  async function inTime<Value>(work: Promise<Value>, what?: string): Promise<Value | null> {
    if (!Number.isFinite(deadline)) return work;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<"late">((resolve) => {
      timer = setTimeout(resolve, Math.max(0, deadline - base.now().getTime()), "late");
    });
    const first = await Promise.race([work.then((value) => ({ value })), late]).finally(() => clearTimeout(timer));
    if (first !== "late") return first.value;
    if (what) await update((own) => noteSkipped(own, what));
    return null;
  }

  const ledger = away ? null : (passport?.id ?? null);
  return { ctx: { ...base, task: passport?.id }, trail, trails, passport, away, ledger, update, inTime };
}

export function noteSkipped(trail: Trail, what: string): void {
  trail.skipped = addLast(trail.skipped, [what.slice(0, 200)], 5);
}

/** Those of a tool's paths that lie in the worktree. */
export async function pathsInside({ workspace }: Context, typed: string[]): Promise<string[]> {
  const paths = new Set<string>();
  for (const path of typed) {
    try {
      paths.add(await workspace.files.resolve(path));
    } catch (error) {
      if (!(error instanceof AgentpackError)) throw error;
    }
  }
  return [...paths];
}
