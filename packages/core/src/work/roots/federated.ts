import { redactFields } from "../../base/redaction/fields.ts";
import type { Context } from "../../ledger/context.ts";
import { openOther, rootProblem } from "./open.ts";
import { folderOf, rootsIn } from "./registered.ts";

/**
 * Runs `look` on each registered pack, and redacts its results, which must be plain data. It may read ledgers and single
 * files; whatever would write, a scan of the worktree included, fails. A root that fails is a warning.
 */
export async function federatedSearch<Result>(
  ctx: Context,
  look: (other: Context) => Promise<Result[]>,
): Promise<{ root: string; results: Result[] }[]> {
  const found: { root: string; results: Result[] }[] = [];
  const searched = new Set<string>();
  for (const root of rootsIn(ctx.config.roots)) {
    try {
      const other = await openOther(ctx, folderOf(ctx, root));
      if (searched.has(other.store.location)) continue;
      searched.add(other.store.location);
      found.push({ root: root.name, results: redactFields(await look(other), other.redact) });
    } catch (error) {
      ctx.warn(rootProblem(ctx, root.name, error));
    }
  }
  return found;
}
