import { cacheAt } from "../../../ledger/cache.ts";
import type { Context } from "../../../ledger/context.ts";

/** What tells when the next collection is due. Losing it moves that by a few checkpoints. */
export interface Tally {
  /** The automatic checkpoints since a collection was last due. */
  taken: number;
  /** When another process was asked for a collection that has not ended yet. */
  asked?: number;
  /** Set while kept data alone is over the cap. */
  full: { cap: number; at: number } | null;
}

const saved = cacheAt<Tally>("cache/retention.json", "retention 2");

export const readTally = async (ctx: Context): Promise<Tally> => (await saved.read(ctx)) ?? { taken: 0, full: null };

export const saveTally = (ctx: Context, tally: Tally): Promise<void> => saved.save(ctx, tally);

export async function noteCollected(ctx: Context, isFull: boolean): Promise<void> {
  const { taken, asked, full } = await readTally(ctx);
  const now = { cap: ctx.config.checkpoint.maxStoreBytes, at: ctx.now().getTime() };
  if (asked || full || isFull) await saveTally(ctx, { taken, full: isFull ? now : null });
}
