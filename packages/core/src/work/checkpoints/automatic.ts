import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { Scan } from "../../model/ports/workspace.ts";
import { automaticOptions } from "./capture.ts";
import { checkpointsHere } from "./records.ts";
import { holdCap, roomForAutomatic } from "./retention/cap.ts";
import { recordCheckpoint } from "./take.ts";

/** The worktree's content, and the checkpoint that holds it. */
interface Saved {
  scan: Scan;
  checkpoint: string;
  snapshot: string;
}

/** Saves the worktree unless the latest checkpoint already holds it. Null if it cannot: that must stop no work. */
export async function automaticCheckpoint(
  ctx: Context,
  ledger: LedgerId,
  tool: string,
  summary: string,
): Promise<Saved | null> {
  if (!ctx.config.checkpoint.auto || !(await roomForAutomatic(ctx))) return null;
  try {
    const snapshot = await ctx.workspace.snapshots.take(await automaticOptions(ctx));
    const scan = snapshot.scan ?? (await ctx.workspace.files.scan());
    const latest = (await checkpointsHere(ctx, ledger)).at(-1);
    if (latest?.snapshot === snapshot.id || scan.fingerprint !== snapshot.fingerprint) {
      await ctx.workspace.storage?.recorded(snapshot.id);
      return latest && scan.fingerprint === snapshot.fingerprint
        ? { scan, checkpoint: latest.id, snapshot: snapshot.id }
        : null;
    }
    // The walk may have found a file of variables, and the summary quotes a command.
    ctx.learnSecrets();
    const { id } = await recordCheckpoint(ctx, ledger, snapshot, { kind: "auto", tool, summary });
    await holdCap(ctx, ledger);
    return { scan, checkpoint: id, snapshot: snapshot.id };
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    // In a sandbox that is how things always are, and not worth a warning on each run.
    if (error.code === "read-only") return null;
    ctx.warn({ code: "no-snapshot", message: `No automatic checkpoint was taken. ${error.message}`, hint: error.hint });
    return null;
  }
}
