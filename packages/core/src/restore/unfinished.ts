import type { Context } from "../context.ts";
import type { Finding } from "../error.ts";

export async function unfinishedRestore(ctx: Context): Promise<Finding | null> {
  const unfinished = await ctx.workspace.restorer.unfinished(ctx.now);
  return unfinished && (await import("./way-back.ts")).wayBack(ctx, unfinished);
}
