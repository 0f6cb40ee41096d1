import { isSecretFile } from "../../base/redaction/files.ts";
import type { Context } from "../../ledger/context.ts";
import type { Projection } from "../../ledger/view.ts";
import { stateProjection } from "../../ledger/views/repository.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { SnapshotOptions } from "../../model/ports/workspace.ts";
import { pathMatcher } from "../../model/scope.ts";
import type { TaskState } from "./records.ts";

export async function snapshotOptions(ctx: Context): Promise<SnapshotOptions> {
  const { maxFileBytes, exclude, includeSecrets } = ctx.config.checkpoint;
  return {
    onProgress: ctx.onProgress,
    maxFileBytes,
    exclude: exclude.length > 0 ? await pathMatcher(exclude) : undefined,
    secret: includeSecrets ? undefined : isSecretFile,
  };
}

/** Nobody asked for an automatic snapshot, so it holds only what git would track. */
export const automaticOptions = async (ctx: Context): Promise<SnapshotOptions> => ({
  ...(await snapshotOptions(ctx)),
  trackedOnly: true,
});

/** For a change to these files, which is undone from a snapshot: it must hold them, secret or not. */
export async function optionsToChange(ctx: Context, paths: ReadonlySet<string>): Promise<SnapshotOptions> {
  const { secret, ...options } = await snapshotOptions(ctx);
  return { ...options, secret: secret && ((path) => secret(path) && !paths.has(path)) };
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
