import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { readFrame } from "../../ledger/frame.ts";
import { standing } from "../../ledger/history.ts";
import { type EventOf, isEvent, type LedgerEvent } from "../../model/events/all.ts";
import { BASELINE, isBetweenTurns } from "../../model/events/checkpoints.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { FileDiff } from "../../model/ports/workspace.ts";
import { withSafePatch } from "../sources/patch.ts";
import { editedByOthers, pathsOf, workChanges } from "../tasks/changes.ts";
import { NOTED_MS } from "../tasks/edited.ts";
import { loadTask } from "../tasks/select.ts";
import { hasTheFiles } from "../tasks/whereabouts.ts";
import { snapshotOptions } from "./capture.ts";
import { type Checkpoint, isNamed } from "./records.ts";

/** One task's work, without what others did in the same worktree. */
export interface OwnDiff {
  /** Sorted by path, and redacted. A file comes more than once where other work changed it in between. */
  files: FileDiff[];
  /** Files that the task changed, and that no snapshot holds from both before and after. */
  notCompared: string[];
  /** The summary of the checkpoint that it starts from, or else the commit. Null if there is neither. */
  since: { checkpoint: string } | { commit: string } | null;
  /** The time of the checkpoint that it ends with. Null for the files as they are now. */
  until: string | null;
}

/** The files at some moment: a checkpoint's, a commit's, or with neither the worktree's. */
interface Moment {
  saved?: EventOf<"checkpoint">;
  commit?: string;
  /** What changed on the way here is not the task's: in `all` files, or in those that are `shared` with other tasks. */
  foreign?: "all" | "shared";
}

type Only = (path: string) => boolean;

function momentsIn(events: LedgerEvent[]): Moment[] {
  const moments: Moment[] = [];
  let holder: string | undefined;
  for (const event of events) {
    if (isEvent(event, "task-held")) {
      // A new worktree begins as its commit, and has no checkpoint of that.
      if (event.head && holder !== (event.worktree ?? ".")) moments.push({ commit: event.head, foreign: "all" });
      holder = event.worktree ?? ".";
    } else if (isEvent(event, "checkpoint") && event.snapshot) {
      const found = event.tool === BASELINE;
      if (found && moments.at(-1)?.commit) moments.pop();
      moments.push({ saved: event, foreign: found ? "all" : isBetweenTurns(event) ? "shared" : undefined });
    }
  }
  return moments;
}

/** Null where a side is gone. */
async function compare(ctx: Context, from: Moment, to: Moment, only: Only, patch: boolean): Promise<FileDiff[] | null> {
  const { snapshots } = ctx.workspace;
  const [options, end] = [{ ...(await snapshotOptions(ctx)), only, patch }, to.saved?.snapshot ?? null];
  try {
    if (to.commit) return null;
    if (from.commit) return (await snapshots.diffFromCommit?.(from.commit, end, options)) ?? null;
    return await snapshots.diff(from.saved?.snapshot ?? "", end, options);
  } catch (error) {
    if (error instanceof AgentpackError && ["no-snapshot", "damaged-snapshot"].includes(error.code)) return null;
    throw error;
  }
}

/** From the first moment to the last. A file's diff stops where other work changes it, and begins anew after that. */
async function across(ctx: Context, moments: Moment[], only: Only, shared: Set<string>) {
  const [files, lost, starts] = [[] as FileDiff[], [] as Only[], new Map<string, Moment>()];
  let usual = moments[0] ?? {};
  async function stopAt(end: Moment, among: Only): Promise<void> {
    for (const start of new Set([usual, ...starts.values()])) {
      const these: Only = (path) => among(path) && (starts.get(path) ?? usual) === start;
      const diff = start === end ? [] : await compare(ctx, start, end, these, true);
      if (diff) files.push(...diff.filter(({ ignored }) => !ignored));
      else lost.push(these);
    }
  }
  for (const [at, moment] of moments.entries()) {
    const [before, all] = [moments[at - 1], moment.foreign === "all"];
    if (!before || !(all || (moment.foreign && [...shared].some(only)))) continue;
    const gap = await compare(ctx, before, moment, (path) => only(path) && (all || shared.has(path)), false);
    const moved = new Set(pathsOf(gap ?? []));
    if (moved.size > 0) await stopAt(before, (path) => moved.has(path));
    for (const path of moved) starts.set(path, moment);
    if (gap || !all) continue;
    await stopAt(before, only);
    usual = moment;
    starts.clear();
  }
  await stopAt(moments.at(-1) ?? usual, only);
  files.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
  const [first, last] = [moments.length > 1 ? moments[0] : undefined, moments.at(-1)];
  const since = first?.saved ? { checkpoint: first.saved.summary } : first?.commit ? { commit: first.commit } : null;
  return { files: files.map((file) => withSafePatch(ctx, file)), lost, since, until: last?.saved?.ts ?? null };
}

async function read(ctx: Context, ledger: LedgerId) {
  const events = standing(await readFrame(ctx, ledger));
  const task = ledger ? await loadTask(ctx, ledger) : null;
  return { events, task, moments: momentsIn(events) };
}

/** The files that other tasks' chats may have edited since the first moment. Not every edit is noted, hence the margin. */
function sharedSince(ctx: Context, ledger: LedgerId, [first]: Moment[]): Promise<Set<string>> {
  const since = Date.parse(first?.saved?.ts ?? "") - NOTED_MS;
  return editedByOthers(ctx, ledger, since ? new Date(since).toISOString() : "");
}

/** All that a task has changed. Outside any task, what is uncommitted. */
export async function wholeDiff(ctx: Context, ledger: LedgerId): Promise<OwnDiff> {
  const { events, task, moments: saved } = await read(ctx, ledger);
  const head = task ? null : (await ctx.workspace.repository.head()).head;
  const moments: Moment[] = task ? saved : head ? [{ commit: head }] : [];
  if (moments[0] && (!task || (await hasTheFiles(ctx, task))))
    moments.push({ foreign: task?.passport.automatic && "shared" });
  const changed = await workChanges(ctx, ledger, events);
  const [own, shared] = [new Set(changed), await sharedSince(ctx, ledger, moments)];
  const only: Only = (path) => (changed ? own.has(path) : !shared.has(path));
  const { lost, ...diff } = await across(ctx, changed?.length === 0 ? [] : moments, only, shared);
  const shown = new Set(pathsOf(diff.files));
  return { ...diff, notCompared: [...own].filter((path) => !shown.has(path) || lost.some((these) => these(path))) };
}

/** A named checkpoint is compared with the named one before it, and any other with the last that is no safety copy. */
export async function checkpointDiff(ctx: Context, { id, task: ledger, kind }: Checkpoint): Promise<OwnDiff> {
  const { events, task, moments: all } = await read(ctx, ledger);
  const end = all.findIndex(({ saved }) => (saved?.checkpointId ?? saved?.id) === id);
  const isStart = ({ saved }: Moment) => (kind === "named" ? saved && isNamed(saved) : saved?.kind !== "safety");
  const moments = all.slice(Math.max(0, all.slice(0, end).findLastIndex(isStart)), end + 1);
  const shared = await sharedSince(ctx, ledger, moments);
  // Where HEAD has moved, git may have brought files in.
  const moved = new Set(moments.map(({ saved, commit }) => commit ?? saved?.head)).size > 1;
  const changed = ledger && (moved || shared.size > 0) ? await workChanges(ctx, ledger, events) : null;
  const own = new Set([...Object.keys(task?.files ?? {}), ...(changed ?? [])]);
  const only: Only = (path) => own.has(path) || !(changed || task?.passport.automatic || shared.has(path));
  const { lost, ...diff } = await across(ctx, moments, only, shared);
  if (lost.length === 0) return { ...diff, notCompared: [] };
  const message = "The files of this checkpoint, or of the one before it, are no longer kept.";
  throw new AgentpackError("no-snapshot", message, "`agentpack storage` says which snapshots stay.");
}
