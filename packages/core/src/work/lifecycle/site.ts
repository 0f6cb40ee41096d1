import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import type { Writer } from "../../ledger/write.ts";
import { slugOfId } from "../../model/task-id.ts";
import { isOpen, loadTask } from "../tasks/select.ts";
import { putAside } from "../tasks/steps.ts";
import type { Baseline } from "./binding.ts";

/** Where a task is taken up. */
export interface Site extends Baseline {
  worktree: string;
  undo?(): Promise<void>;
}

export async function newWorktree(ctx: Context, id: string): Promise<Site> {
  const { name, branch, head, fingerprint, undo } = await ctx.workspace.repository.addWorktree(slugOfId(id));
  if ((await ctx.store.worktrees()).some((entry) => entry.name === name && entry.path)) {
    return { worktree: name, branch, head, fingerprint, undo };
  }
  await undo();
  const message = `A new worktree would not share the pack at ${ctx.store.location}.`;
  throw new AgentpackError(
    "unsupported",
    message,
    "Run `git worktree add`, and then `agentpack init --gitignore local` in the new worktree.",
  );
}

/** A new worktree may have the name, and so the pointer, of one that was removed. */
export async function clearPointer(ctx: Context, writer: Writer, worktree: string, task: string): Promise<void> {
  const pointer = (await ctx.store.worktrees()).find(({ name }) => name === worktree)?.current;
  const previous = pointer && pointer !== task && (await loadTask(ctx, pointer));
  if (previous && isOpen(previous)) await putAside(writer, previous, undefined);
}

/** Takes a new worktree back unless `bind` says that it put a task there. */
export async function orUndo({ undo }: Site, bind: (bound: () => void) => Promise<unknown>): Promise<void> {
  let bound = false;
  try {
    await bind(() => {
      bound = true;
    });
  } catch (error) {
    bound = false;
    throw error;
  } finally {
    if (!bound) await undo?.();
  }
}
