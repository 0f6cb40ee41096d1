import { checkpointsHere } from "../checkpoints/records.ts";
import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import { readSealed, seal } from "../ledger/stamp.ts";
import { selectLedger } from "../passport/select.ts";
import type { SnapshotStorage } from "../ports/storage.ts";
import { storeFull, totalOf } from "./store.ts";

/** What the last collections found. Losing it costs one more collection. */
interface Tally {
  /** How many automatic checkpoints each task and worktree had then. */
  automatic: Record<string, number>;
  /** Set while kept data alone is over the cap. */
  full: { cap: number; at: number } | null;
}

const TALLY = "cache/retention.json";
const KIND = "retention 1";
const WAIT_MS = 1000;
/** Kept data shrinks as evidence goes stale and safety checkpoints age, so a full store is looked at again. */
const RETRY_MS = 10 * 60_000;
/** How far past `keepAuto` a task may get before a collection, which then serves many checkpoints. */
const SLACK = 0.2;

async function readTally(ctx: Context): Promise<Tally> {
  const text = await ctx.store.readFile(TALLY).catch(() => null);
  return (readSealed(text ?? "", KIND) as Tally | null) ?? { automatic: {}, full: null };
}

/** Collects if the store is over its cap, or `counted` are too many. False if it stays over the cap. */
async function makeRoom(ctx: Context, storage: SnapshotStorage, counted?: [key: string, count: number]) {
  const { maxStoreBytes: cap, keepAuto } = ctx.config.checkpoint;
  const over = totalOf(await storage.storeBytes()) > cap;
  const [key, count] = counted ?? ["", 0];
  if (!over && count <= keepAuto) return true;
  const tally = await readTally(ctx);
  const now = ctx.now().getTime();
  if (!over && count - Math.max(keepAuto, tally.automatic[key] ?? 0) < Math.max(1, keepAuto * SLACK)) return true;

  if (!over || tally.full?.cap !== cap || Math.abs(now - tally.full.at) > RETRY_MS) {
    const plan = await (await import("./collect.ts")).collectNow(ctx, WAIT_MS);
    plan.findings.forEach(ctx.warn);
    if (counted) tally.automatic[key] = count;
    tally.full = plan.full ? { cap, at: now } : null;
    await ctx.store.writeView(TALLY, seal(tally, KIND));
  }
  if (tally.full) ctx.warn(storeFull(ctx));
  return !tally.full;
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
    return !ctx.workspace.storage || (await makeRoom(ctx, ctx.workspace.storage));
  } catch (error) {
    report(ctx, error);
    return true;
  }
}

/** Call once a checkpoint's event has landed. It applies retention when that is due, and never throws. */
export async function holdCap(ctx: Context): Promise<void> {
  const { storage } = ctx.workspace;
  if (!storage) return;
  try {
    const ledger = await selectLedger(ctx);
    const checkpoints = await checkpointsHere(ctx, ledger);
    const latest = checkpoints.at(-1)?.snapshot;
    if (latest) await storage.recorded(latest);
    const automatic = checkpoints.filter(({ kind }) => kind === "auto").length;
    await makeRoom(ctx, storage, [`${ledger ?? ""}/${ctx.store.worktree}`, automatic]);
  } catch (error) {
    report(ctx, error);
  }
}
