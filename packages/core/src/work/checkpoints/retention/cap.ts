import { AgentpackError } from "../../../base/error.ts";
import { cacheAt } from "../../../ledger/cache.ts";
import type { Context } from "../../../ledger/context.ts";
import { readHistory } from "../../../ledger/history.ts";
import type { SnapshotStorage } from "../../../model/ports/storage.ts";
import type { LedgerId } from "../../../model/ports/store.ts";
import { checkpointsIn } from "../records.ts";
import { storeFull, totalOf } from "./store.ts";

/** What the last collections found. Losing it costs one more collection. */
interface Tally {
  /** For each task and worktree, the automatic checkpoints since `keepAuto` was last applied. */
  unchecked: Record<string, number>;
  /** Set while kept data alone is over the cap. */
  full: { cap: number; at: number } | null;
}

const saved = cacheAt<Tally>("cache/retention.json", "retention 1");
const WAIT_MS = 1000;
/** Kept data shrinks as evidence goes stale and safety checkpoints age, so a full store is looked at again. */
const RETRY_MS = 10 * 60_000;
/** How far past `keepAuto` a task may get before a collection, which then serves many checkpoints. */
const SLACK = 0.2;

const readTally = async (ctx: Context): Promise<Tally> => (await saved.read(ctx)) ?? { unchecked: {}, full: null };

async function collect(ctx: Context, tally: Tally): Promise<boolean> {
  const plan = await (await import("./collect.ts")).collectNow(ctx, WAIT_MS);
  plan.findings.forEach(ctx.warn);
  // A pending snapshot is kept for a moment only, so it does not show that the store stays full.
  const lasting = plan.full && !plan.kept.pending;
  tally.full = lasting ? { cap: ctx.config.checkpoint.maxStoreBytes, at: ctx.now().getTime() } : null;
  await saved.save(ctx, tally);
  return !plan.full;
}

/** Collects if the store is over its cap. False if it stays over. */
async function makeRoom(ctx: Context, storage: SnapshotStorage): Promise<boolean> {
  const cap = ctx.config.checkpoint.maxStoreBytes;
  const tally = await readTally(ctx);
  if (totalOf(await storage.storeBytes()) <= cap) {
    if (tally.full) await saved.save(ctx, { ...tally, full: null });
    return true;
  }
  const knownFull = tally.full?.cap === cap && Math.abs(ctx.now().getTime() - tally.full.at) <= RETRY_MS;
  if (!knownFull && (await collect(ctx, tally))) return true;
  ctx.warn(storeFull(ctx));
  return false;
}

/** Counts one automatic checkpoint. Now and then it reads the ledger, and collects if that has too many. */
async function holdKeepAuto(ctx: Context, ledger: LedgerId): Promise<void> {
  const { keepAuto } = ctx.config.checkpoint;
  const tally = await readTally(ctx);
  const key = `${ledger ?? ""}/${ctx.store.worktree}`;
  const unchecked = (tally.unchecked[key] ?? Number.POSITIVE_INFINITY) + 1;
  const due = unchecked >= keepAuto * SLACK;
  tally.unchecked[key] = due ? 0 : unchecked;
  const checkpoints = due ? checkpointsIn((await readHistory(ctx, ledger)).events) : [];
  const automatic = checkpoints.filter(
    ({ kind, worktree = "." }) => kind === "auto" && worktree === ctx.store.worktree,
  );
  if (automatic.length > keepAuto) await collect(ctx, tally);
  else await saved.save(ctx, tally);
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
    // The store is measured after each checkpoint, so it can be over only if that found it so.
    if (!ctx.workspace.storage || !(await readTally(ctx)).full) return true;
    return await makeRoom(ctx, ctx.workspace.storage);
  } catch (error) {
    report(ctx, error);
    return true;
  }
}

/** Call once a checkpoint's event has landed, with its ledger if it is automatic. It applies retention when that is due, and never throws. */
export async function holdCap(ctx: Context, automaticIn?: LedgerId): Promise<void> {
  const { storage } = ctx.workspace;
  if (!storage) return;
  try {
    if (automaticIn !== undefined) await holdKeepAuto(ctx, automaticIn);
    await makeRoom(ctx, storage);
  } catch (error) {
    report(ctx, error);
  }
}
