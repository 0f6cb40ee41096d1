import { AgentpackError } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { Input } from "../../model/inputs/all.ts";
import { currentTask, matchTaskId } from "../../work/tasks/select.ts";
import { type BundleImport, importDecoded } from "./import.ts";
import { readRemote, withRemote } from "./remote.ts";
import type { Bundle } from "./schema.ts";

/** A worktree can take the changes of only one task. */
async function choose(ctx: Context, offered: string[], { id = ctx.task, withChanges }: Input<"pullBundle">) {
  const those = offered.length > 0 ? `It holds ${listSome(offered, 5)}.` : "It holds none: push one first.";
  if (id !== undefined) {
    const match = matchTaskId(offered, id);
    if (match) return [match];
    throw new AgentpackError("unknown-task", `No task on the remote matches "${oneLine(id, 80)}".`, those);
  }
  if (!withChanges || offered.length <= 1) return offered;
  const current = (await currentTask(ctx))?.passport.id;
  if (current && offered.includes(current)) return [current];
  const message = "The remote holds several tasks, and --with-changes applies those of one.";
  throw new AgentpackError("ambiguous-task", message, `Name it after the remote. ${those}`);
}

export async function pullBundle(
  ctx: Context,
  input: Input<"pullBundle">,
): Promise<{ written: boolean; imports: BundleImport[] }> {
  const bundles: Bundle[] = [];
  // All are checked before the first is imported.
  await withRemote(ctx, input.remote, "pull", async (remote) => {
    for (const task of await choose(ctx, (await remote.tasks()).sort(), input)) {
      const file = await readRemote(remote, task);
      if (file) bundles.push(file.bundle);
    }
  });
  const imports: BundleImport[] = [];
  for (const bundle of bundles) imports.push(await importDecoded(ctx, bundle, input));
  return { written: imports.some(({ written }) => written), imports };
}
