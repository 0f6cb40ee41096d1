import type { Context } from "../../ledger/context.ts";
import type { LeftAlone, RestoredFile } from "../../model/ports/restorer.ts";
import type { FileVersions } from "../../model/ports/transfer.ts";
import { isWithin } from "../../model/scope.ts";
import { optionsToChange } from "../../work/checkpoints/capture.ts";
import { listCheckpoints } from "../../work/checkpoints/records.ts";
import { recordCheckpoint } from "../../work/checkpoints/take.ts";
import { halfDone } from "../../work/restore/half-done.ts";
import { selectLedger } from "../../work/tasks/select.ts";
import { continues, type Lineages, readLineages } from "./lineage.ts";
import { blobOf, fromBase64, latest, modeOf } from "./objects.ts";
import { transferOf } from "./outgoing.ts";
import { foldersOf } from "./paths.ts";
import type { Changes } from "./schema.ts";

export interface FileConflict {
  path: string;
  /**
   * `differs`: it is neither its base nor a version that the task carried. `other-base`: HEAD is not the commit that
   * the change was made on. The others are a restore's reasons.
   */
  reason: "differs" | "other-base" | LeftAlone["reason"];
}

interface ChangePlan {
  files: RestoredFile[];
  conflicts: FileConflict[];
  /** As they are once the plan is carried out. */
  lineages: Lineages;
}

/** The new files that have a file or a link where one of their folders should be. */
async function blockedAmong(ctx: Context, files: RestoredFile[]): Promise<FileConflict[]> {
  const created = files.filter(({ action }) => action === "create").map(({ path }) => path);
  const deleted = new Set(files.filter(({ action }) => action === "delete").map(({ path }) => path));
  const folders = [...new Set(created.flatMap(foldersOf))].filter((path) => !deleted.has(path));
  const found = await transferOf(ctx).versions(folders);
  const inTheWay = new Set(folders.filter((_, at) => found[at]?.now));
  return created
    .filter((path) => foldersOf(path).some((folder) => inTheWay.has(folder)))
    .map((path) => ({ path, reason: "blocked" }));
}

/** Decides, file by file, what a bundle's changes would do here. It writes nothing. */
export async function planChanges(ctx: Context, task: string, changes: Changes, had?: Lineages): Promise<ChangePlan> {
  const transfer = transferOf(ctx);
  const paths = changes.files.map(({ path }) => path);
  const [found, ignored] = [await transfer.versions(paths), new Set(await transfer.ignored(paths))];
  const plan: ChangePlan = { files: [], conflicts: [], lineages: had ?? (await readLineages(ctx, task)) };
  const { head } = await ctx.workspace.repository.head();
  const onBase =
    head === changes.commit || (changes.tree !== undefined && changes.tree === (await transfer.treeOf("HEAD")));

  for (const [at, { path, base, versions }] of changes.files.entries()) {
    const { now, filtered, size } = found[at] as FileVersions;
    const wanted = latest(versions);
    const seen = plan.lineages.get(path)?.versions;
    const atBase = now === base || filtered === base;
    // This worktree has had that version and moved on. Only one that discarded it since wants it again.
    if (continues(seen, versions) && !(atBase && seen?.length === versions.length)) continue;
    // What is committed here already has nothing left to travel.
    plan.lineages.set(path, { commit: head === changes.commit || now !== wanted ? head : changes.commit, versions });
    if (now === wanted) continue;
    // A file that was deleted here, or taken back to an earlier version, holds a decision of its own.
    const outdated = seen ? now === latest(seen) && continues(versions, seen) : now !== null && versions.includes(now);
    if (!onBase) plan.conflicts.push({ path, reason: "other-base" });
    else if (ignored.has(path)) plan.conflicts.push({ path, reason: "ignored" });
    else if (!atBase && !outdated) plan.conflicts.push({ path, reason: "differs" });
    else if (size > ctx.config.checkpoint.maxFileBytes) plan.conflicts.push({ path, reason: "too-large" });
    else plan.files.push({ path, action: !now ? "create" : wanted ? "replace" : "delete" });
  }
  plan.conflicts.push(...(await blockedAmong(ctx, plan.files)));
  return plan;
}

const safetySummary = (task: string) => `Before importing ${task}`;
const undoCommand = (safety: string) => `agentpack restore ${safety} --undo --write`;

/** Whether imports of this task, and nothing else, stopped among the files. Ask before taking the restorer's lock. */
export async function wasCutShort(ctx: Context, task: string): Promise<boolean> {
  const unfinished = await ctx.workspace.restorer.unfinished(ctx.now);
  if (!unfinished) return false;
  const { checkpoints } = await listCheckpoints(ctx, { all: true });
  const ours = checkpoints.filter(({ summary }) => summary === safetySummary(task)).map(({ id }) => undoCommand(id));
  return unfinished.undo.every((command) => ours.includes(command));
}

export interface Applied {
  conflicts: FileConflict[];
  safety?: { checkpoint: string; undo: string };
}

/** Saves the worktree, changes the files, and then runs `record`. If that fails, the files go back. */
export async function applyChanges(
  ctx: Context,
  task: string,
  changes: Changes,
  files: RestoredFile[],
  record: () => Promise<void>,
): Promise<Applied> {
  const { restorer, snapshots, storage } = ctx.workspace;
  const paths = new Set(files.map(({ path }) => path));
  const options = {
    ...(await optionsToChange(ctx, paths)),
    only: (path: string) => paths.has(path),
    ignoredToo: false,
  };
  const staged = await transferOf(ctx).stage(
    changes.files.flatMap(({ path, versions }) => {
      const version = paths.has(path) && latest(versions);
      return version ? { path, mode: modeOf(version), bytes: fromBase64(changes.blobs[blobOf(version)] ?? "") } : [];
    }),
  );
  try {
    const plan = await restorer.plan(staged, options);
    // The restorer refuses a file that changes after its plan, so this second look leaves no gap.
    const { conflicts } = await planChanges(ctx, task, changes);
    const planned = new Set(plan.files.map(({ path }) => path));
    for (const path of paths) {
      if (planned.has(path)) continue;
      const cause = plan.leftAlone.findLast((alone) => isWithin(path, alone.path));
      if (cause) conflicts.push({ path, reason: cause.reason });
    }
    if (conflicts.length > 0) return { conflicts };

    const snapshot = await snapshots.take(options);
    const request = { kind: "safety", summary: safetySummary(task), tool: "bundle import" } as const;
    const { id, createdAt } = await recordCheckpoint(
      ctx,
      await selectLedger({ ...ctx, task: undefined }),
      snapshot,
      request,
    );
    const safety = { checkpoint: id, snapshot: snapshot.id, createdAt, undo: undoCommand(id) };
    await restorer.apply(plan, safety, ctx.onProgress);
    try {
      await record();
    } catch (error) {
      try {
        const applied = await snapshots.take(options);
        const back = await restorer.plan(snapshot.id, { ...options, ignoredToo: true, undoes: id });
        await restorer.apply(back, { ...safety, snapshot: applied.id });
        await storage?.recorded(applied.id);
        await restorer.settle();
      } catch {
        throw halfDone("The import failed, and its files could not be taken back.", error, safety.undo);
      }
      throw error;
    }
    await restorer.settle();
    return { conflicts, safety };
  } finally {
    await storage?.recorded(staged);
  }
}
