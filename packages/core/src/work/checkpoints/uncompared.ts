import type { Context } from "../../ledger/context.ts";
import type { FileDiff } from "../../model/ports/workspace.ts";
import type { Checkpoint } from "./records.ts";

/**
 * The files that a diff of snapshots cannot speak for, because a side skipped them. Against the worktree the
 * fingerprint tells which of those changed; between two checkpoints they are all named.
 */
export async function uncompared(
  ctx: Context,
  from: Checkpoint,
  to: Checkpoint | null,
  diffs: FileDiff[],
): Promise<string[]> {
  if (to) {
    const skipped = [...from.skipped, ...to.skipped].filter(
      ({ reason }) => reason !== "ignored-folder" && reason !== "outside-checkout",
    );
    return from.fingerprint === to.fingerprint ? [] : [...new Set(skipped.map(({ path }) => path))].sort();
  }
  const changes = from.fingerprint ? await (await ctx.workspace.files.scan()).changedSince(from.fingerprint) : null;
  const listed = new Set(diffs.flatMap(({ path, from }) => [path, from]));
  return (changes ?? []).map(({ path }) => path).filter((path) => !listed.has(path));
}
