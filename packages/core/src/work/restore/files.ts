import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import type { Checkpoint } from "../checkpoints/records.ts";
import { holdCap } from "../checkpoints/retention/cap.ts";
import { carryOut } from "./procedure.ts";
import type { RestoreResult } from "./result.ts";

/** The whole safe procedure for the paths that `only` picks, whatever the task's scope. */
export async function restoreFiles(
  ctx: Context,
  checkpoint: Checkpoint,
  only: (path: string) => boolean,
  { write, ignoredToo, tool }: { write: boolean; ignoredToo: boolean; tool: string },
): Promise<RestoreResult> {
  if (!checkpoint.snapshot) {
    const hint = "Pick another from `agentpack checkpoint list`.";
    throw new AgentpackError("no-snapshot", `Checkpoint ${checkpoint.id} holds no files.`, hint);
  }
  const work = () => carryOut(ctx, checkpoint, { files: { only, ignoredToo }, state: false, undo: false, write, tool });
  const result = await (write ? ctx.workspace.restorer.exclusively(work) : work());
  if (result.written) await holdCap(ctx);
  return result;
}
