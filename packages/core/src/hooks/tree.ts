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

interface Occasion {
  /** The command that has just ended, and whether it is a check. */
  command?: string;
  check?: boolean;
  /** When edits are taken to have happened, if not now. */
  ts?: string;
}

const names = (command: string | undefined, path: string): boolean =>
  Boolean(command?.includes(path.slice(path.lastIndexOf("/") + 1)));

/** The files that this chat's commands have changed since its last look. */
async function shellEdits(chat: Chat, { scan }: Observation, { command, check }: Occasion): Promise<string[]> {
  const { ctx, others, summary } = chat;
  const { seen, turnAt } = chat.memory;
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
  // What changed before the turn began is the user's own work.
  return (await ctx.workspace.files.touchedSince(changed ?? [], turnAt)).slice(0, MAX_PATHS);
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
    memory.seen = { at: ctx.now().toISOString(), fingerprint: scan.fingerprint, snapshot, head, branch };
    memory.walkMs = walkMs ?? memory.walkMs;
    noteSnapshot(memory, snapshot);
  });
  if (snapshot && chat.memory.trial) await (await import("./trial.ts")).noteUndone(chat, snapshot);
  return paths;
}

/** Saves the whole tree. A `quiet` look is not missed if there is no time for it. */
export async function lookAtTree(chat: Chat, why: Occasion & { summary: string; quiet?: boolean }): Promise<string[]> {
  const { ctx, ledger } = chat;
  const began = ctx.now().getTime();
  const walk = async () => (await automaticCheckpoint(ctx, ledger, `${ctx.client} hook`, why.summary)) ?? tryScan(ctx);
  const look = await chat.inTime(walk(), why.quiet ? undefined : "a checkpoint of the whole tree");
  const walkMs = ctx.now().getTime() - began;
  if (look) return (await chat.inTime(takeLook(chat, look, why, walkMs))) ?? [];
  await chat.update(({ memory }) => Object.assign(memory, { walkMs }));
  return [];
}

export async function lookBeforeTurn(chat: Chat): Promise<void> {
  if ((chat.memory.walkMs ?? 0) <= 5 * CHEAP_WALK_MS)
    await lookAtTree(chat, { summary: BETWEEN_TURNS[1], quiet: true });
}
