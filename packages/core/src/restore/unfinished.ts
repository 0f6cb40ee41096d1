import type { Context } from "../context.ts";
import type { Finding } from "../error.ts";

export async function unfinishedRestore(_ctx: Context): Promise<Finding | null> {
  return null;
}
