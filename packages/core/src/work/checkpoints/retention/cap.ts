import { AgentpackError } from "../../../base/error.ts";
import type { Context } from "../../../ledger/context.ts";
import type { SnapshotStorage } from "../../../model/ports/storage.ts";
import type { LedgerId } from "../../../model/ports/store.ts";
import { storeFull, totalOf } from "./store.ts";
import { readTally, saveTally, type Tally } from "./tally.ts";

const WAIT_MS = 1000;
/** Kept data shrinks as evidence goes stale and safety checkpoints age, so a full store is looked at again. */
const RETRY_MS = 10 * 60_000;
/** A collection that another process was asked for is taken to be under way for this long. */
const UNDER_WAY_MS = 2 * 60_000;
/** However many checkpoints are kept, no more than this wait to be packed. */
const MOST_UNPACKED = 25;
/** Measuring the store costs as much as saving an edit. */
const EDITS_UNMEASURED = 10;

/** False if the store is known to stay over its cap. */
async function collect(ctx: Context, tally: Tally): Promise<boolean> {
  if (ctx.collectApart) {
    const now = ctx.now().getTime();
    const underWay = Math.abs(now - (tally.asked ?? 0)) < UNDER_WAY_MS;
    await saveTally(ctx, underWay ? tally : { ...tally, taken: 0, asked: now });
    if (!underWay) await ctx.collectApart();
    return tally.full?.cap !== ctx.config.checkpoint.maxStoreBytes;
  }
  await saveTally(ctx, { ...tally, taken: 0 });
  const plan = await (await import("./collect.ts")).collectNow(ctx, WAIT_MS);
  plan.findings.forEach(ctx.warn);
  return !plan.full;
}

/** Collects if the store is over its cap. False if it stays over. */
async function makeRoom(ctx: Context, storage: SnapshotStorage): Promise<boolean> {
  const cap = ctx.config.checkpoint.maxStoreBytes;
  const tally = await readTally(ctx);
  if (totalOf(await storage.storeBytes()) <= cap) {
    if (tally.full) await saveTally(ctx, { ...tally, full: null });
    return true;
  }
  const knownFull = tally.full?.cap === cap && Math.abs(ctx.now().getTime() - tally.full.at) <= RETRY_MS;
  if (!knownFull && (await collect(ctx, tally))) return true;
  ctx.warn(storeFull(ctx));
  return false;
}

/** Counts one automatic checkpoint, and collects after every `keepAuto` of them. */
async function countAutomatic(ctx: Context): Promise<number> {
  const tally = await readTally(ctx);
  tally.taken++;
  if (tally.taken >= Math.min(ctx.config.checkpoint.keepAuto, MOST_UNPACKED)) await collect(ctx, tally);
  else await saveTally(ctx, tally);
  return tally.taken;
}

/** A store that is busy or read-only is left to a later call. */
function report(ctx: Context, error: unknown): void {
  if (error instanceof AgentpackError && (error.code === "locked" || error.code === "read-only")) return;
  const message = `Old snapshots were not collected: ${error instanceof Error ? error.message : error}`;
  ctx.warn({ code: "gc-failed", message, hint: "Try `agentpack storage gc --write`." });
}

/** Call before an automatic checkpoint. False, with a warning, if kept data alone is over the cap. It never throws. */
export async function roomForAutomatic(ctx: Context): Promise<boolean> {
  try {
    // The store is measured after checkpoints, so it can be over only if that found it so.
    if (!ctx.workspace.storage || !(await readTally(ctx)).full) return true;
    return await makeRoom(ctx, ctx.workspace.storage);
  } catch (error) {
    report(ctx, error);
    return true;
  }
}

/** Call once a checkpoint's event has landed, with its ledger if it is automatic. It applies retention when that is due, and never throws. */
export async function holdCap(ctx: Context, automaticIn?: LedgerId, ofEdit = false): Promise<void> {
  const { storage } = ctx.workspace;
  if (!storage) return;
  try {
    const taken = automaticIn === undefined ? 0 : await countAutomatic(ctx);
    if (!ofEdit || taken % EDITS_UNMEASURED === 1) await makeRoom(ctx, storage);
  } catch (error) {
    report(ctx, error);
  }
}
