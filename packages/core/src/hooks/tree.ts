import { BETWEEN_TURNS } from "../model/events/checkpoints.ts";
import { chatsAtWork } from "../work/chats/activity.ts";
import { noteSnapshot } from "../work/chats/ledger/memory.ts";
import { cleaned } from "../work/chats/ledger/write.ts";
import { automaticCheckpoint } from "../work/checkpoints/automatic.ts";
import { type Observation, tryScan } from "../work/runs/observe.ts";
import { changedDuring } from "../work/tasks/changes.ts";
import type { Chat } from "./chat.ts";

// No hook names the files that a shell command edits, so they are found by comparing looks at the whole tree.

const MAX_PATHS = 500;
/** Between the looks that must be taken, the tree is walked only where that has been this quick. */
export const CHEAP_WALK_MS = 150;
/** The agent is not kept waiting for a longer walk that can be taken afterwards. */
export const SLOW_WALK_MS = 5 * CHEAP_WALK_MS;

interface Occasion {
  /** The command that has just ended, and whether it is a check. */
  command?: string;
  check?: boolean;
  /** When edits are taken to have happened, if not now. */
  ts?: string;
  /** For a look that comes late: when it began, and the turn that has ended since it was due. */
  began?: string;
  turn?: { from: string; to: string };
}

type Reason = Occasion & { summary: string };

const names = (command: string | undefined, path: string): boolean =>
  Boolean(command?.includes(path.slice(path.lastIndexOf("/") + 1)));

/** The files that this chat's commands have changed since its last look. */
async function shellEdits(chat: Chat, { scan }: Observation, { command, check, turn }: Occasion): Promise<string[]> {
  const { ctx, others, summary } = chat;
  const { seen, turnAt = turn?.from } = chat.memory;
  const differing =
    seen && turnAt && seen.fingerprint !== scan.fingerprint && (await scan.changedSince(seen.fingerprint));
  if (!differing) return [];
  const byTools = [summary, ...others].flatMap(({ edits }) => edits.filter(({ at }) => at >= seen.at));
  const known = new Set(byTools.map(({ path }) => path));
  const shared = (await chatsAtWork(ctx, others)).length > 0;
  // A check leaves reports behind, and what another chat's commands change cannot be told from this one's.
  const ours = differing.filter(
    ({ path, change }) => !known.has(path) && (names(command, path) || !(shared || (check && change === "added"))),
  );
  const changed = await changedDuring(ctx, { head: seen.head, ts: seen.at, branch: seen.branch }, ours, undefined);
  // What changed outside the turn is the user's own work.
  const since = await ctx.workspace.files.touchedSince(changed ?? [], turnAt);
  const after = new Set(turn && (await ctx.workspace.files.touchedSince(since, turn.to)));
  return since.filter((path) => !after.has(path)).slice(0, MAX_PATHS);
}

/** Takes in what a look at the tree shows. Gives the files that the shell has edited. */
export async function takeLook(chat: Chat, look: Observation, occasion: Occasion, walkMs?: number): Promise<string[]> {
  const { ctx } = chat;
  const { scan, snapshot } = look;
  const found = await shellEdits(chat, look, occasion);
  const { seen, latest } = chat.memory;
  const parent = latest ?? seen?.snapshot;
  // A file that a tool has edited differs anyway. Only its lines tell whether the command changed or moved it too.
  const again = chat.summary.edits.filter(({ path, at }) => seen && at >= seen.at && names(occasion.command, path));
  const compared = [...found, ...again.map(({ path }) => path)];
  const lines =
    compared.length > 0 && parent && snapshot && parent !== snapshot
      ? await (await import("./written.ts")).writtenByShell(ctx, compared, parent, snapshot)
      : [];
  const paths = [...new Set([...found, ...lines.map(({ path }) => path)])];
  if (paths.length > 0) {
    const edit = { type: "edit" as const, paths, shell: true, parent, snapshot, lines };
    await (await import("./edit.ts")).takeEdit(chat, paths, cleaned(ctx, [{ ...edit, ts: occasion.ts }]));
  }
  const { head, branch } = await ctx.workspace.repository.head();
  await chat.update(({ memory }) => {
    memory.seen = {
      at: occasion.began ?? ctx.now().toISOString(),
      fingerprint: scan.fingerprint,
      snapshot,
      head,
      branch,
    };
    memory.walkMs = walkMs ?? memory.walkMs;
    noteSnapshot(memory, snapshot);
  });
  if (snapshot && chat.memory.trial) await (await import("./trial.ts")).noteUndone(chat, snapshot);
  return paths;
}

/** Leaves a look at the whole tree for after the hook. */
export const owe = (chat: Chat, { summary, ts }: Reason): Promise<void> =>
  chat.update(({ memory }) => {
    memory.owed = { summary, ts, at: chat.ctx.now().toISOString(), turnAt: memory.turnAt };
  });

/**
 * Work that walks the whole tree. Null if there is no time for it, or it is known to take over `slowMs`: it is then
 * owed or, where nobody will finish it, named as `missed` in the next resume.
 */
export async function walking<Value>(
  chat: Chat,
  work: () => Promise<Value>,
  { missed, slowMs = SLOW_WALK_MS, ...why }: Reason & { missed?: string; slowMs?: number },
): Promise<Value | null> {
  if (!chat.finishes) return chat.inTime(work(), missed);
  const done = (chat.memory.walkMs ?? 0) <= slowMs && (await chat.inTime(work().then((value) => ({ value }))));
  if (!done) await owe(chat, why);
  return done ? done.value : null;
}

export const saveTree = async ({ ctx, ledger }: Chat, summary: string): Promise<Observation | null> =>
  (await automaticCheckpoint(ctx, ledger, `${ctx.client} hook`, summary)) ?? tryScan(ctx);

/** Saves the whole tree. A `quiet` look is not missed if there is no time for it. */
export async function lookAtTree(chat: Chat, why: Reason & { quiet?: boolean }): Promise<string[]> {
  const began = chat.ctx.now().getTime();
  const missed = why.quiet ? undefined : "a checkpoint of the whole tree";
  const look = await walking(chat, () => saveTree(chat, why.summary), { ...why, missed });
  const walkMs = chat.ctx.now().getTime() - began;
  if (look) return (await chat.inTime(takeLook(chat, look, why, walkMs))) ?? [];
  await chat.update(({ memory }) => Object.assign(memory, { walkMs: Math.max(walkMs, memory.walkMs ?? 0) }));
  return [];
}

export async function lookBeforeTurn(chat: Chat): Promise<void> {
  if (chat.finishes || (chat.memory.walkMs ?? 0) <= SLOW_WALK_MS)
    await lookAtTree(chat, { summary: BETWEEN_TURNS[1], quiet: true });
}
