import { automaticCheckpoint } from "../checkpoints/automatic.ts";
import { snapshotOptions } from "../checkpoints/capture.ts";
import { checkpointsHere } from "../checkpoints/records.ts";
import { recordCheckpoint } from "../checkpoints/take.ts";
import { repeatedDeadEnds } from "../dead-ends/repeated.ts";
import { readOutline } from "../ledger/outline.ts";
import { holdCap, roomForAutomatic } from "../storage/cap.ts";
import { listSome } from "../text/list.ts";
import { oneLine } from "../text/safe.ts";
import { type Chat, pathsInside } from "./chat.ts";
import type { Advice } from "./methods.ts";
import { addLast, MAX_EDITED } from "./trail.ts";

/** The latest checkpoint with just these paths brought up to date. Only a first one has to walk the tree. */
async function saveEdit({ ctx, ledger }: Chat, paths: string[]): Promise<void> {
  if (!ctx.config.checkpoint.auto || !(await roomForAutomatic(ctx))) return;
  const [tool, summary] = [`${ctx.client} hook`, `After editing ${listSome(paths, 3)}`];
  const base = (await checkpointsHere(ctx, ledger)).findLast(({ snapshot }) => snapshot)?.snapshot;
  const amended = base && (await ctx.workspace.snapshots.amend?.(base, paths, await snapshotOptions(ctx)));
  if (!amended) return void (await automaticCheckpoint(ctx, ledger, tool, summary));
  if (amended.id === base) return ctx.workspace.storage?.recorded(base);
  await recordCheckpoint(ctx, ledger, { ...amended, fingerprint: null }, { kind: "auto", tool, summary });
  await holdCap(ctx);
}

export async function afterEdit(chat: Chat, typed: string[]): Promise<Advice> {
  const { ctx, ledger } = chat;
  const paths = await pathsInside(ctx, typed);
  if (paths.length === 0) return {};
  await chat.update((trail) => Object.assign(trail, { edited: addLast(trail.edited, paths, MAX_EDITED) }));
  const attempts = [];
  for (const id of new Set([null, ledger])) attempts.push(...(await readOutline(ctx, id)).attempts);
  const repeats = await repeatedDeadEnds(
    ctx,
    attempts.filter(({ added }) => added?.some(({ path }) => paths.includes(path))),
  );
  await chat.inTime(saveEdit(chat, paths), "a checkpoint after an edit");
  return { context: repeats.map(({ message, hint }) => oneLine(`Agentpack: ${message} ${hint}`)).join("\n") };
}
