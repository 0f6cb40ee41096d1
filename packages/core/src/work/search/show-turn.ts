import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { typedId } from "../../ledger/lookup.ts";
import type { FileDiff } from "../../model/ports/workspace.ts";
import { readableChats, type Span, type Turn, turnReader } from "../chats/turns.ts";
import { snapshotOptions } from "../checkpoints/capture.ts";
import { withSafePatch } from "../sources/patch.ts";
import { turnsWithId } from "./turns.ts";

/** A turn with its diff. */
export interface ShownTurn extends Turn {
  /** What the turn changed, file by file. Patches are redacted. */
  diff: FileDiff[];
  /** Its files for which there is no diff: the chat was imported, or the snapshots have expired. */
  notCompared: string[];
}

async function diffOf(ctx: Context, { turn, entries }: Span): Promise<ShownTurn> {
  const edits = entries.filter((entry) => entry.type === "edit");
  const byPair = new Map<string, Set<string>>();
  for (const path of turn.files) {
    const own = edits.filter(({ paths }) => paths.includes(path));
    const pair = `${own[0]?.parent ?? ""} ${own.at(-1)?.snapshot ?? ""}`;
    byPair.set(pair, (byPair.get(pair) ?? new Set<string>()).add(path));
  }
  const shown: ShownTurn = { ...turn, diff: [], notCompared: [] };
  for (const [pair, paths] of byPair) {
    const [from, to] = pair.split(" ");
    const options = { ...(await snapshotOptions(ctx)), patch: true, only: (path: string) => paths.has(path) };
    try {
      if (from && to) shown.diff.push(...(await ctx.workspace.snapshots.diff(from, to, options)));
      else shown.notCompared.push(...paths);
    } catch (error) {
      if (!(error instanceof AgentpackError)) throw error;
      shown.notCompared.push(...paths);
    }
  }
  return { ...shown, diff: shown.diff.map((file) => withSafePatch(ctx, file)) };
}

/** The one turn whose id starts with what was typed. Null if there is none. */
export async function showTurn(ctx: Context, typed: string): Promise<ShownTurn | null> {
  const chats = await readableChats(ctx);
  const [one, other] = await turnsWithId(ctx, chats, typedId(typed));
  if (one && other) {
    throw new AgentpackError("ambiguous-id", "Several turns fit that id.", `Type more of one: ${one.id}, ${other.id}.`);
  }
  const span = one && (await turnReader(ctx, chats)(one.chat)).find(({ turn }) => turn.id === one.id);
  return span ? diffOf(ctx, span) : null;
}
