import type { Finding } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { UnfinishedRestore } from "../../model/ports/restorer.ts";
import { checkpointsHere, isNamed } from "../checkpoints/records.ts";

async function namedSince(ctx: Context, since: string): Promise<boolean> {
  for (const ledger of [null, ...(await ctx.store.tasks())]) {
    if ((await checkpointsHere(ctx, ledger)).some((event) => isNamed(event) && event.ts >= since)) return true;
  }
  return false;
}

/** The warning about a restore that stopped midway. A named checkpoint since then accepts the files as they are. */
export async function wayBack(ctx: Context, { undo, since }: UnfinishedRestore): Promise<Finding | null> {
  const { restorer } = ctx.workspace;
  if (await namedSince(ctx, since)) {
    // A reader may be unable to write. It then comes to the same answer next time.
    await restorer.exclusively(() => restorer.settle()).catch(() => {});
    return null;
  }
  const commands = undo.map((command) => `\`${oneLine(command, 200)}\``).join(", then ");
  return {
    code: "unfinished-restore",
    message: "A restore was interrupted, so the files may be partly restored.",
    hint: `Go back with ${commands}, or keep them as they are with \`agentpack checkpoint -m <summary>\`.`,
  };
}
