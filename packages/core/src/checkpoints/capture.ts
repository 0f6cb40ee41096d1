import type { Context } from "../context.ts";
import type { Projection } from "../ledger/view.ts";
import { stateProjection } from "../passport/repository-state.ts";
import { pathMatcher } from "../passport/scope.ts";
import { taskProjection } from "../passport/task-view.ts";
import type { LedgerId } from "../ports/store.ts";
import type { SnapshotOptions } from "../ports/workspace.ts";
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
