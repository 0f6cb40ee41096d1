import type { Context } from "../../../ledger/context.ts";

/** Tells whether a snapshot is still in the store. A workspace that never collects holds them all. */
export async function heldSnapshots(ctx: Context): Promise<(snapshot: string) => boolean> {
  if (!ctx.workspace.storage) return () => true;
  const held = new Set(await ctx.workspace.storage.held());
  return (snapshot) => held.has(snapshot);
}
