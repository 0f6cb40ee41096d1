import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";

/** The content of a worktree file that the caller named, and that therefore must exist. */
export async function openFile(ctx: Context, path: string): Promise<AsyncIterable<Uint8Array>> {
  const content = await ctx.workspace.files.read(path);
  if (content) return content;
  const { root, dir } = ctx.workspace;
  const hint = `Check the spelling. A path is relative to ${dir === "." ? root : `${root}/${dir}`}, or absolute.`;
  throw new AgentpackError("file-not-found", `There is no file ${oneLine(path, 200)} in this worktree.`, hint);
}
