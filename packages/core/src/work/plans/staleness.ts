import { AgentpackError, type Finding } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import type { Context } from "../../ledger/context.ts";
import { derivedId } from "../../ledger/ids.ts";
import type { EventOf } from "../../model/events/all.ts";
import type { Board, Drift } from "../../model/folds/plan.ts";
import { PLAN_FILE } from "../../model/plan.ts";
import type { Scan } from "../../model/ports/workspace.ts";
import { pathMatcher } from "../../model/scope.ts";

type PlanEvent = EventOf<"plan-set">;

export const objectiveHash = (objective: string): Promise<string> => derivedId("objective", objective);

/** For each path a file's hash, null for nothing at all, or undefined for something else, such as a folder. */
export async function lookAt(ctx: Context, paths: string[]): Promise<(string | null | undefined)[]> {
  const { files } = ctx.workspace;
  const digests = paths.length > 0 ? await files.digest(paths) : [];
  return Promise.all(
    paths.map(async (path, i) => {
      try {
        return digests[i]?.textHash ?? ((await files.read(path)) ? undefined : null);
      } catch (error) {
        if (error instanceof AgentpackError) return undefined;
        throw error;
      }
    }),
  );
}

/** What later tells whether these files changed. Only folders and globs cost a scan. */
export async function takeBaseline(
  ctx: Context,
  paths: string[],
): Promise<Pick<PlanEvent, "baseline" | "fingerprint">> {
  const hashes = await lookAt(ctx, paths);
  const baseline = paths.flatMap((path, i) => {
    const textHash = hashes[i];
    return textHash === undefined || (textHash === null && /[*?[{]/.test(path)) ? [] : { path, textHash };
  });
  if (baseline.length === paths.length) return { baseline };
  const scan = await ctx.workspace.files.scan();
  await scan.save();
  return { baseline, fingerprint: scan.fingerprint };
}

/** Compares a plan's files with this worktree. */
export async function measureDrift(ctx: Context, event: PlanEvent, taken?: Promise<Scan>): Promise<Drift> {
  const { files = [], baseline = [], fingerprint } = event;
  const paths = baseline.map(({ path }) => path);
  const hashes = await lookAt(ctx, paths);
  const changed = paths.filter((_, i) => hashes[i] !== baseline[i]?.textHash);
  const patterns = files.filter((path) => !paths.includes(path));
  if (patterns.length === 0) return { changed, uncompared: [] };

  const scan = await (taken ?? ctx.workspace.files.scan());
  if (scan.fingerprint === fingerprint) return { changed, uncompared: [] };
  const changes = fingerprint ? await scan.changedSince(fingerprint) : null;
  if (!changes) return { changed, uncompared: patterns };
  const covered = await pathMatcher(patterns);
  // Exporting a plan must not be what makes it stale.
  const beneath = changes.map(({ path }) => path).filter((path) => path !== PLAN_FILE && covered(path));
  return { changed: [...new Set([...changed, ...beneath])].sort(), uncompared: [] };
}

/** The `stale-plan` finding, if it applies. In doubt it does. */
export async function stalePlan(
  ctx: Context,
  { event, begun }: Board,
  objective: string,
  scan?: Promise<Scan>,
): Promise<Finding[]> {
  const { changed, uncompared } = begun ?? (await measureDrift(ctx, event, scan));
  const when = begun ? "before its first step began" : "since it was set";
  const reasons = [
    event.objective.hash !== (await objectiveHash(objective)) && "the task's objective changed",
    changed.length > 0 && `${listSome(changed, 5)} changed ${when}`,
    uncompared.length > 0 && `${listSome(uncompared, 5)} may have changed ${when} (the earlier content is unknown)`,
  ].filter(Boolean);
  if (reasons.length === 0) return [];
  const hint = "Check it against the code, then store it again with `agentpack plan set --file <plan>`.";
  return [{ code: "stale-plan", message: `The plan is stale: ${reasons.join("; ")}.`, hint }];
}
