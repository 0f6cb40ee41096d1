import { isSecretFile } from "../../base/redaction/files.ts";
import type { Context } from "../../ledger/context.ts";

/** The files of secrets in each stored snapshot that has any, unless the settings ask to keep them. */
export async function secretFiles(ctx: Context): Promise<Map<string, string[]>> {
  const { storage } = ctx.workspace;
  if (!storage?.search || !storage.withoutSecrets || ctx.config.checkpoint.includeSecrets) return new Map();
  const byName = (path: string) => isSecretFile(path) || null;
  const search = { byName, byContent: () => null, maxFileBytes: 0, maxBytes: 0 };
  const found = (await storage.search(await storage.held(), search)).filter(({ files }) => files.length > 0);
  return new Map(found.map(({ snapshot, files }) => [snapshot, files.map(({ path }) => path)]));
}

/** Stores a copy of each snapshot without those files. Gives each copy's id by the original's. */
export async function copiesWithout(ctx: Context, files: Map<string, string[]>): Promise<Map<string, string>> {
  const copies = new Map<string, string>();
  for (const [snapshot, paths] of files) {
    const copy = await ctx.workspace.storage?.withoutSecrets?.(snapshot, paths);
    if (copy) copies.set(snapshot, copy);
  }
  return copies;
}
