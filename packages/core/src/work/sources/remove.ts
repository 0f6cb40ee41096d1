import { AgentpackError } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import type { Context } from "../../ledger/context.ts";
import { sourcesProjection } from "../../ledger/views/sources.ts";
import { firstAttempt, type Operation, write } from "../../ledger/write.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import { type Checked, examineUnder, type SourceStatus } from "./status.ts";
import { noConclusion, parseSubject } from "./subject.ts";

/** The conclusions that were withdrawn. */
export interface RemovedSources {
  /** As they stood before. Their events stay in the ledger. */
  removed: SourceStatus[];
}

async function withdraw(
  ctx: Context,
  operation: Operation,
  chosen: Checked[],
  reason: string,
): Promise<RemovedSources> {
  const removed: SourceStatus[] = [];
  if (chosen.length === 0) return { removed };
  await write(ctx, operation, async (writer) => {
    const standing = new Set([...(await writer.load(sourcesProjection)).values()].map(({ id }) => id));
    let main: LedgerEvent | null = null;
    for (const { source } of chosen.filter((one) => standing.has(one.source.id))) {
      const id: string | undefined = main ? undefined : writer.id;
      const event = await writer.add(null, { type: "retract", target: source.id, reason }, id);
      main ??= event;
      removed.push(source);
    }
    return main;
  });
  return { removed };
}

export async function removeSource(ctx: Context, input: Input<"removeSource">): Promise<RemovedSources> {
  const operation = { name: "source-remove", ledger: null, key: input.key };
  if (await firstAttempt(ctx, operation)) return { removed: [] };
  const { path, lines } = await parseSubject(ctx, input);
  const all = (await examineUnder(ctx, path)).filter(({ source }) => source.path === path || source.movedTo === path);
  // The numbers that a status shows come before those that a conclusion was recorded with.
  const shown = all.filter(({ source }) => !lines || String(source.lines ?? source.recordedLines) === String(lines));
  const chosen = shown.length > 0 ? shown : all.filter(({ conclusion }) => String(conclusion.lines) === String(lines));
  if (chosen.length === 0) throw noConclusion(path, lines);
  return withdraw(ctx, operation, chosen, "Removed");
}

export async function pruneSources(ctx: Context, { missing, key }: Input<"pruneSources">): Promise<RemovedSources> {
  if (!missing)
    throw new AgentpackError("usage", "Say which conclusions to prune.", "Run `agentpack source prune --missing`.");
  const gone = (await examineUnder(ctx, ".")).filter(({ source }) => source.status === "missing");
  // All branches share the conclusions, and one that is missing here may hold there.
  const kept = await ctx.workspace.repository.livingElsewhere?.(gone.map(({ source }) => source.path));
  const dead = gone.filter(({ source }) => !kept?.includes(source.path));
  if (kept?.length) {
    const message = `Kept, because another branch or worktree has the file: ${listSome([...new Set(kept)], 5)}.`;
    ctx.warn({ code: "kept-source", message, hint: "Drop one with `agentpack source remove <path>`." });
  }
  return withdraw(ctx, { name: "source-prune", ledger: null, key }, dead, "Its file is gone");
}
