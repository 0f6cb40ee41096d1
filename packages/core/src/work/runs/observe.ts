import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { Scan } from "../../model/ports/workspace.ts";
import { automaticCheckpoint } from "../checkpoints/automatic.ts";

/** The worktree on one side of a command. */
export interface Observation {
  scan: Scan;
  checkpoint?: string;
  snapshot?: string;
}

type Kept = Partial<Record<"fingerprint" | "checkpoint" | "snapshot", string>>;

/** All that another process gets of a look is its ids. */
export const kept = (look: Observation | null): Kept => ({
  fingerprint: look?.scan.fingerprint,
  checkpoint: look?.checkpoint,
  snapshot: look?.snapshot,
});

export function recalled({ fingerprint, checkpoint, snapshot }: Kept): Observation | null {
  if (!fingerprint) return null;
  const scan = { fingerprint, changedSince: async () => null, save: async () => true, files: () => [] };
  return { scan, checkpoint, snapshot };
}

/** A worktree that cannot be scanned must not keep the command from running. Its evidence is then of unknown freshness. */
export async function tryScan(ctx: Context): Promise<Observation | null> {
  try {
    const scan = await ctx.workspace.files.scan();
    await scan.save();
    return { scan };
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    ctx.warn({
      code: "no-fingerprint",
      message: `This run cannot be bound to the files. ${error.message}`,
      hint: error.hint,
    });
    return null;
  }
}

/** Saves the files first, because the command may be the one that ruins them. */
export async function observeBefore(ctx: Context, ledger: LedgerId, command: string): Promise<Observation | null> {
  return (await automaticCheckpoint(ctx, ledger, "run", `At ${oneLine(ctx.redact(command), 120)}`)) ?? tryScan(ctx);
}

export async function observeAfter(
  ctx: Context,
  ledger: LedgerId,
  command: string,
  before: Observation | null,
): Promise<Observation | null> {
  const after = await tryScan(ctx);
  if (!after || !before?.checkpoint) return after;
  if (after.scan.fingerprint === before.scan.fingerprint) return { ...before, ...after };
  const saved = await automaticCheckpoint(ctx, ledger, "run", `After ${oneLine(ctx.redact(command), 120)}`);
  // An edit between the two looks means that the checkpoint is not what the command left.
  return saved?.scan.fingerprint === after.scan.fingerprint ? saved : after;
}
