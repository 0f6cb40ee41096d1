import { AgentpackError } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import type { Context } from "../../ledger/context.ts";
import type { Shelves } from "../../model/ports/sync.ts";
import type { FileVersions } from "../../model/ports/transfer.ts";
import type { GitHead } from "../../model/ports/workspace.ts";
import { optionsToChange } from "../../work/checkpoints/capture.ts";
import { recordCheckpoint } from "../../work/checkpoints/take.ts";
import { pathsOf } from "../../work/tasks/changes.ts";
import { selectLedger } from "../../work/tasks/select.ts";
import { applyChanges, planChanges } from "../bundles/changes-in.ts";
import { checkChanges } from "../bundles/check.ts";
import { latest } from "../bundles/objects.ts";
import { transferOf } from "../bundles/outgoing.ts";
import { type Changes, changesSchema, damaged } from "../bundles/schema.ts";
import type { Offer } from "./receive.ts";
import { changesName, commitsName, hash, readJson, syncOf } from "./shelf.ts";

/** What it takes to put another clone's work in place. */
interface Placing {
  from: GitHead;
  /** Null where HEAD stays. */
  to: { branch: string | null; head: string } | null;
  changes: Changes;
  /** Uncommitted files that the other clone has had and moved on from. */
  outdated: { path: string; committed: boolean }[];
  /** The user's own uncommitted files that stay, and those of them that are in the way. */
  kept: string[];
  conflicts: string[];
}

async function changesOf(shelves: Shelves, { shelf, branch, head, files }: Offer): Promise<Changes> {
  if (files === 0) return { commit: head, files: [], blobs: {} };
  const changes = await readJson(shelves, shelf.files.get(changesName(branch)), changesSchema);
  checkChanges(changes);
  if (changes.commit !== head) throw damaged("its changes are not of its commit");
  return changes;
}

/** Where HEAD must be. A branch that has commits of its own is left alone, and the work gets one beside it. */
async function targetOf(
  ctx: Context,
  { branch, files, seen }: Offer,
  head: string,
): Promise<NonNullable<Placing["to"]>> {
  const sync = syncOf(ctx);
  for (const name of branch ? [branch, `${branch}-${head.slice(0, 7)}`] : []) {
    const local = await sync.branch(name);
    if (!local) return { branch: name, head };
    if (local.elsewhere) continue;
    if (await sync.isAncestor(local.tip, head)) return { branch: name, head };
    if (files === 0 && (await sync.isAncestor(head, local.tip))) return { branch: name, head: local.tip };
    // The other clone has had this commit, and has amended or rebased it.
    if (seen.includes(hash(local.tip))) return { branch: name, head };
  }
  return { branch: null, head };
}

/** It adds the work's commits to the repository's objects, and changes no file or local branch. */
export async function planPlacing(ctx: Context, shelves: Shelves, offer: Offer, seenHere: string[]): Promise<Placing> {
  const sync = syncOf(ctx);
  const { branch, head, changes: status } = await ctx.workspace.repository.state();
  if (!status) throw new AgentpackError("git-failed", "The uncommitted work here is not known.", "Check `git status`.");
  if (head && !offer.head) {
    const message = "The work was begun before the repository's first commit, so it fits no commit here.";
    throw new AgentpackError("changes-conflict", message, "Commit on the other machine, and sync again.");
  }
  const changes = await changesOf(shelves, offer);
  const pack = offer.shelf.files.get(commitsName(offer.branch));
  if (offer.head) await sync.bring(offer.head, offer.bases, pack ? await shelves.read(pack) : null);
  const target = offer.head ? await targetOf(ctx, offer, offer.head) : null;
  const to = target && (target.branch !== branch || target.head !== head) ? target : null;
  const moved = new Set(to && to.head !== head ? await sync.differing(to.head) : []);

  const dirty = [...new Set(pathsOf(status))];
  const [found, halfStaged] = [await transferOf(ctx).versions(dirty), new Set(await sync.halfStaged())];
  const wanted = new Map(changes.files.map(({ path, versions }) => [path, latest(versions)]));
  const [theirs, ours] = [new Set(offer.seen), new Set(seenHere)];
  const plan: Placing = { from: { branch, head }, to, changes, outdated: [], kept: [], conflicts: [] };
  const settled = new Set<string>();
  for (const [at, path] of dirty.entries()) {
    const { now, committed, folder } = found[at] as FileVersions;
    if (wanted.has(path) && wanted.get(path) === now && !moved.has(path)) settled.add(path);
    else if (!folder && theirs.has(hash(path, now)) && !halfStaged.has(path))
      plan.outdated.push({ path, committed: committed !== null });
    else if (moved.has(path) || (wanted.has(path) && !ours.has(hash(path, wanted.get(path)))))
      plan.conflicts.push(path);
    // It is the user's alone, or has gone on from the version that arrives.
    else plan.kept.push(path);
  }
  const left = new Set([...settled, ...plan.kept]);
  return { ...plan, changes: { ...changes, files: changes.files.filter(({ path }) => !left.has(path)) } };
}

export const needsWriting = ({ to, changes, outdated }: Placing): boolean =>
  to !== null || changes.files.length + outdated.length > 0;

/** Gives the safety checkpoint's id. */
export function place(ctx: Context, task: string, { to, changes, outdated }: Placing): Promise<string> {
  return ctx.workspace.restorer.exclusively(async () => {
    const snapshot = await ctx.workspace.snapshots.take(
      await optionsToChange(ctx, new Set(outdated.map(({ path }) => path))),
    );
    const request = { kind: "safety", summary: `Before continuing ${task}`, tool: "continue" } as const;
    const { id } = await recordCheckpoint(ctx, await selectLedger(ctx), snapshot, request);
    try {
      await syncOf(ctx).checkOut(outdated, to ?? undefined);
      const plan = await planChanges(ctx, task, changes, new Map());
      const applies = plan.conflicts.length === 0 && plan.files.length > 0;
      const { conflicts } = applies ? await applyChanges(ctx, task, changes, plan.files, async () => {}) : plan;
      if (conflicts.length === 0) return id;
      const files = listSome(
        conflicts.map(({ path, reason }) => `${path} (${reason})`),
        10,
      );
      const message = `The commits are in place, but these files keep the uncommitted changes out: ${files}.`;
      throw new AgentpackError("changes-conflict", message, "Move them away, and continue again.");
    } catch (error) {
      if (!(error instanceof AgentpackError)) throw error;
      const hint = `${error.hint} Checkpoint ${id} holds the files as they were.`;
      throw new AgentpackError(error.code, error.message, hint, { cause: error });
    }
  });
}
