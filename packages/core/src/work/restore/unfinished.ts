import type { Finding } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";

export async function unfinishedRestore(ctx: Context): Promise<Finding | null> {
  const unfinished = await ctx.workspace.restorer.unfinished(ctx.now);
  return unfinished && (await import("./way-back.ts")).wayBack(ctx, unfinished);
}
