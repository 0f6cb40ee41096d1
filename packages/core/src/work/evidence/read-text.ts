import { decodeText } from "../../base/text/decode.ts";
import type { Context } from "../../ledger/context.ts";
import { bytesOf } from "../sources/content.ts";

/** A worktree file's text. Null if it is missing or cannot be read. */
export async function readText(ctx: Context, path: string): Promise<string | null> {
  const [digest] = await ctx.workspace.files.digest([path]);
  const bytes = digest && (await bytesOf(ctx, path, digest));
  return bytes ? decodeText(bytes) : null;
}
