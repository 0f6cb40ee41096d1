import { snapshotOptions } from "../checkpoints/capture.ts";
import { withSafePatch } from "../checkpoints/patch.ts";
import type { Checkpoint } from "../checkpoints/records.ts";
import { uncompared } from "../checkpoints/uncompared.ts";
import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Payload } from "../ledger/events.ts";
import { isWithin, pathMatcher } from "../passport/scope.ts";
import type { FileDiff } from "../ports/workspace.ts";
import { listSome } from "../text/list.ts";
import { clip } from "../text/safe.ts";
import { countLines, linesAddedBy } from "./lines.ts";

type Signature = NonNullable<Payload<"dead-end">["added"]>;

/** What was tried: the difference between a checkpoint and the worktree. */
export interface Attempt {
  paths: string[];
  /** Redacted and bounded. */
  patch: string;
  added: Signature;
}

const MAX_PATCH = 1 << 20;
/** Nobody writes more than this again line for line, and a part of it would match good work too. */
const MAX_LINES = 500;

/** Each added line with how often its file then held it, so that a line which was there anyway proves nothing. */
async function signatureOf(ctx: Context, diffs: FileDiff[]): Promise<Signature> {
  const files = diffs.map(({ path, patch = "" }) => ({ path, hashes: linesAddedBy(patch) }));
  if (files.reduce((sum, { hashes }) => sum + hashes.length, 0) > MAX_LINES) return [];
  const signature: Signature = [];
  for (const { path, hashes } of files) {
    if (hashes.length === 0) continue;
    const counts = await countLines(ctx, path);
    signature.push({ path, hash: hashes.map((hash) => `${hash}:${counts.get(hash) ?? 1}`).join(" ") });
  }
  return signature;
}

export async function attemptSince(ctx: Context, base: Checkpoint, files: string[] | undefined): Promise<Attempt> {
  const { id, snapshot } = base;
  if (!snapshot) {
    throw new AgentpackError(
      "no-snapshot",
      `Checkpoint ${id} holds no files.`,
      "Pick another with --since from `agentpack checkpoint list`.",
    );
  }
  const only = files?.length ? await pathMatcher(files) : undefined;
  const all = await ctx.workspace.snapshots.diff(snapshot, null, {
    ...(await snapshotOptions(ctx)),
    patch: true,
    only,
  });
  // Logs and local settings change by themselves. They are part of an attempt only where they are named.
  const diffs = all.filter(({ ignored, path }) => !ignored || files?.some((file) => isWithin(file, path)));
  const unseen = (await uncompared(ctx, base, null, all)).filter((path) => only?.(path) ?? true);
  if (unseen.length > 0) {
    const message = `These changed too, but no snapshot holds both sides, so they are not part of the attempt: ${listSome(unseen, 5)}.`;
    ctx.warn({ code: "not-compared", message, hint: "They stay as they are." });
  }
  const patch = diffs.map((diff) => withSafePatch(ctx, diff).patch ?? "").join("");
  return {
    paths: diffs.flatMap(({ path, from }) => (from ? [from, path] : [path])),
    patch: patch.length > MAX_PATCH ? `${clip(patch, MAX_PATCH)}\n[The rest of the diff was not kept.]\n` : patch,
    added: await signatureOf(
      ctx,
      diffs.filter(({ ignored }) => !ignored),
    ),
  };
}
