import type { Context } from "../../../ledger/context.ts";
import type { Input } from "../../../model/inputs/all.ts";
import type { Inventory } from "../../../model/ports/storage.ts";
import { needsReader } from "./needs.ts";
import { type CollectionPlan, planCollection } from "./plan.ts";
import { storageOf, storeFull } from "./store.ts";
import { noteCollected } from "./tally.ts";

/** What a collection removed, or would remove. */
export interface Collection extends CollectionPlan {
  written: boolean;
}

const WAIT_MS = 30_000;

function planner(ctx: Context, needsOf = needsReader(ctx)) {
  return async (inventory: Inventory) => {
    const needs = await needsOf(new Set(inventory.snapshots.map(({ id }) => id)));
    return planCollection(inventory, needs, ctx.config.checkpoint.maxStoreBytes);
  };
}

/** The plan that is applied is made while the store stands still, never carried over from a preview. */
export async function collectNow(ctx: Context, waitMs: number): Promise<CollectionPlan> {
  const storage = storageOf(ctx);
  const needsOf = needsReader(ctx);
  // Worktrees are scanned ahead, so that checkpoints do not wait for that.
  await needsOf(new Set(await storage.held()));
  const plan = await storage.collect({ waitMs, onProgress: ctx.onProgress }, planner(ctx, needsOf));
  // A pending snapshot is kept for a moment only, so it does not show that the store stays full.
  await noteCollected(ctx, plan.full && !plan.kept.pending);
  return plan;
}

export async function collectStorage(ctx: Context, { write = false }: Input<"collectStorage">): Promise<Collection> {
  const plan = write
    ? await collectNow(ctx, WAIT_MS)
    : (await planner(ctx)(await storageOf(ctx).inventory(ctx.onProgress))).plan;
  if (plan.full) ctx.warn(storeFull(ctx));
  return { written: write, ...plan };
}
