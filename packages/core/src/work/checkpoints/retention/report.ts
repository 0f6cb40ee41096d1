import type { Context } from "../../../ledger/context.ts";
import { readHistory } from "../../../ledger/history.ts";
import type { RecordBytes, StoreBytes } from "../../../model/ports/storage.ts";
import { checkpointsIn } from "../records.ts";
import { overCap, storageOf, totalOf } from "./store.ts";

/** What a pack holds, and the room that it takes. */
export interface StorageReport {
  tasks: number;
  events: number;
  /** `collected` counts those of any kind whose snapshot is no longer in the store. */
  checkpoints: { named: number; auto: number; safety: number; collected: number };
  snapshots: number;
  /** `store` is what counts towards `maxStoreBytes`: snapshots, manifests and temporary files. */
  bytes: StoreBytes & RecordBytes & { store: number; total: number };
  maxStoreBytes: number;
  keepAuto: number;
}

export async function reportStorage(ctx: Context): Promise<StorageReport> {
  const storage = storageOf(ctx);
  const tasks = await ctx.store.tasks();
  const held = new Set(await storage.held());
  const checkpoints = { named: 0, auto: 0, safety: 0, collected: 0 };
  let events = 0;
  for (const ledger of [null, ...tasks]) {
    const history = await readHistory(ctx, ledger);
    events += history.events.length;
    for (const { kind = "named", snapshot } of checkpointsIn(history.events)) {
      checkpoints[kind]++;
      if (snapshot && !held.has(snapshot)) checkpoints.collected++;
    }
  }
  const [inStore, records] = [await storage.storeBytes(), await storage.recordBytes()];
  const store = totalOf(inStore);
  const { maxStoreBytes, keepAuto } = ctx.config.checkpoint;
  if (store > maxStoreBytes) ctx.warn(overCap(ctx, store));
  const bytes = { ...inStore, ...records, store, total: store + totalOf(records) };
  return { tasks: tasks.length, events, checkpoints, snapshots: held.size, bytes, maxStoreBytes, keepAuto };
}
