import type { Context } from "../../ledger/context.ts";
import type { Projection } from "../../ledger/view.ts";
import { stateProjection } from "../../ledger/views/repository.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { SnapshotOptions } from "../../model/ports/workspace.ts";
import { pathMatcher } from "../../model/scope.ts";
import type { TaskState } from "./records.ts";

export async function snapshotOptions(ctx: Context, includeIgnored?: boolean): Promise<SnapshotOptions> {
  const { maxFileBytes, exclude } = ctx.config.checkpoint;
  return {
    onProgress: ctx.onProgress,
    maxFileBytes,
    includeIgnored,
    exclude: exclude.length > 0 ? await pathMatcher(exclude) : undefined,
  };
}

/** The state that a checkpoint keeps beside the files. */
export async function captureState(
  ledger: LedgerId,
  load: <State>(projection: Projection<State>) => Promise<State>,
): Promise<TaskState> {
  if (!ledger) return { ...(await load(stateProjection)) };
  const { passport } = await load(taskProjection(ledger));
  const { title, objective, status, risk, constraints, writeScope, nextActions, tags } = passport;
  return { title, objective, status, risk, constraints, writeScope, nextActions, tags };
}
