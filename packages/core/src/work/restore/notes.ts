import type { Finding } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { Checkpoint } from "../checkpoints/records.ts";
import { loadTask, selectLedger } from "../tasks/select.ts";

const position = ({ branch, head }: Checkpoint["git"]) =>
  oneLine(`${head?.slice(0, 7) ?? "no commit"}${branch ? ` on ${branch}` : ""}`, 120);

/** What sets the checkpoint's circumstances apart from today's. */
export async function notesOn(
  ctx: Context,
  checkpoint: Checkpoint,
  restores: { files: boolean; state: boolean },
): Promise<Finding[]> {
  const notes: Finding[] = [];
  const note = (code: string, message: string, hint: string) => notes.push({ code, message, hint });
  const { id, git, task, state } = checkpoint;
  if (!checkpoint.snapshot)
    note(
      "no-snapshot",
      `Checkpoint ${id} holds no files${checkpoint.collected ? " any more: retention dropped them" : ""}.`,
      "It restores task state only.",
    );
  const now = await ctx.workspace.repository.head();
  if (restores.files && (now.head !== git.head || now.branch !== git.branch)) {
    const message = `HEAD moved since the checkpoint, from ${position(git)} to ${position(now)}.`;
    note("head-moved", message, "Commits, branches and the index stay as they are.");
  }
  if (task !== (await selectLedger(ctx))) {
    const message = task
      ? `The checkpoint belongs to another task, ${task}.`
      : "The checkpoint was taken outside any task.";
    const whose = task ? "That task's" : "The repository's";
    note("other-task", message, restores.state ? `${whose} state is the one restored.` : "Only files are restored.");
  }
  if (restores.files && checkpoint.worktree !== ctx.store.worktree) {
    note("other-worktree", "The checkpoint was taken in another worktree.", "Only this worktree changes.");
  }
  const status = restores.state && task && state?.status ? (await loadTask(ctx, task)).passport.status : null;
  if (status && status !== state?.status) {
    const message = `The task was ${oneLine(String(state?.status), 40)} then, and stays ${status}.`;
    note("status-kept", message, "Change that with `agentpack task`.");
  }
  return notes;
}
