import { AgentpackError } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import { clip, oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { Payload } from "../../model/events/all.ts";
import type { FileDiff } from "../../model/ports/workspace.ts";
import { isWithin, pathMatcher } from "../../model/scope.ts";
import { snapshotOptions } from "../checkpoints/capture.ts";
import type { Checkpoint } from "../checkpoints/records.ts";
import { uncompared } from "../checkpoints/uncompared.ts";
import { withSafePatch } from "../sources/patch.ts";
import { pathsOf } from "../tasks/changes.ts";
import { countLines, isTelling, linesAddedBy } from "./lines.ts";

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
async function signatureOf(ctx: Context, diffs: FileDiff[], undone = false): Promise<Signature> {
  const files = diffs.map(({ path, patch = "" }) => ({ path, hashes: linesAddedBy(patch) }));
  if (files.reduce((sum, { hashes }) => sum + hashes.length, 0) > MAX_LINES) return [];
  const signature: Signature = [];
  for (const { path, hashes } of files) {
    if (hashes.length === 0) continue;
    const counts = await countLines(ctx, path);
    signature.push({
      path,
      hash: hashes.map((hash) => `${hash}:${(counts.get(hash) ?? 0) + Number(undone) || 1}`).join(" "),
    });
  }
  return signature;
}

function patchOf(ctx: Context, diffs: FileDiff[]): string {
  const patch = diffs.map((diff) => withSafePatch(ctx, diff).patch ?? "").join("");
  return patch.length > MAX_PATCH ? `${clip(patch, MAX_PATCH)}\n[The rest of the diff was not kept.]\n` : patch;
}

const LOGS = /^(?:console\.\w+|print(?:ln|f)?!?|eprintln!|dbg!|fmt\.Print\w*|System\.out\.\w+)\(|^(?:debugger|puts)\b/;

/** What the snapshot `tried` held in these files and `now` does not. Null where that was only some logging. */
export async function attemptUndone(
  ctx: Context,
  now: string,
  tried: string,
  paths: string[],
): Promise<(Attempt & { gist: string }) | null> {
  const only = (path: string) => paths.includes(path);
  const diffs = await ctx.workspace.snapshots.diff(now, tried, { ...(await snapshotOptions(ctx)), patch: true, only });
  const patch = patchOf(ctx, diffs);
  const signed = (sign: string) =>
    patch
      .split("\n")
      .flatMap((line) => (line[0] === sign && !/^(?:\+\+\+|---) /.test(line) && line.slice(1).trim()) || []);
  const [plus, minus] = [signed("+"), signed("-")];
  if (minus.length === 0 && plus.every((line) => LOGS.test(line))) return null;
  const shown = plus.length > 0 ? plus : minus;
  const some = oneLine((shown.some(isTelling) ? shown.filter(isTelling) : shown).slice(0, 3).join(" "), 160);
  const gist = `${plus.length > 0 ? "" : "removing "}\`${some}\``;
  return { paths, patch, added: await signatureOf(ctx, diffs, true), gist };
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
  return {
    paths: pathsOf(diffs),
    patch: patchOf(ctx, diffs),
    added: await signatureOf(
      ctx,
      diffs.filter(({ ignored }) => !ignored),
    ),
  };
}
