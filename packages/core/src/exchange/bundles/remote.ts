import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { MAX_BUNDLE_BYTES } from "../../model/inputs/bundles.ts";
import type { RemoteBundles } from "../../model/ports/transfer.ts";
import { type BundleFile, decodeBundle } from "./file.ts";
import { damaged } from "./schema.ts";

export async function withRemote<T>(
  ctx: Context,
  remote: string,
  purpose: "push" | "pull",
  work: (bundles: RemoteBundles) => Promise<T>,
): Promise<T> {
  if (!ctx.workspace.remotes) {
    throw new AgentpackError("unsupported", "This workspace has no remotes.", "Export the bundle, and copy the file.");
  }
  return redactingGit(ctx, ctx.workspace.remotes.use(remote, purpose, work));
}

/** An address may hold a password, so what git says of it is redacted. */
export async function redactingGit<T>(ctx: Context, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof AgentpackError) || error.code !== "git-failed") throw error;
    throw new AgentpackError(error.code, oneLine(ctx.redact(error.message), 600), ctx.redact(error.hint));
  }
}

/** The checked bundle that a remote holds for a task, if any. */
export async function readRemote(
  bundles: RemoteBundles,
  task: string,
): Promise<(BundleFile & { version: string }) | null> {
  const found = await bundles.read(task, MAX_BUNDLE_BYTES);
  if (!found) return null;
  try {
    const file = decodeBundle(found.bytes);
    if (file.bundle.task !== task) throw damaged("it holds another task");
    return { ...file, version: found.version };
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    const ref = oneLine(bundles.refOf(task), 200);
    const repair = `Nothing was written. Delete it with \`git push <remote> :${ref}\`, and push the task again.`;
    throw new AgentpackError(
      error.code,
      `${ref}: ${error.message}`,
      error.code === "newer-bundle" ? error.hint : repair,
    );
  }
}
