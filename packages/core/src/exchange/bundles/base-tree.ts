import type { Context } from "../../ledger/context.ts";
import { entriesOf, fromBase64 } from "./objects.ts";
import { transferOf } from "./outgoing.ts";
import type { Bundle } from "./schema.ts";

function* filesIn(trees: Bundle["manifests"], tree: string, folder = ""): Generator<[path: string, blob: string]> {
  for (const { mode, name, id } of entriesOf(fromBase64(trees[tree] ?? ""))) {
    if (mode === "40000") yield* filesIn(trees, id, `${folder}${name}/`);
    else if (mode.startsWith("10")) yield [folder + name, id];
  }
}

/**
 * The tree of the commit that a bundle's changes were made on, where the bundle does not name it. Git knows it if the
 * commit is here. It is as good as HEAD's if a manifest that was taken on that commit has the files that are here.
 */
export async function baseTree(ctx: Context, { changes, events, manifests }: Bundle): Promise<string | undefined> {
  if (!changes?.commit) return undefined;
  const known = await transferOf(ctx).treeOf(changes.commit);
  const taken = events.findLast(
    ({ head, fingerprint }) => head === changes.commit && Object.hasOwn(manifests, String(fingerprint)),
  );
  if (known || !taken) return known;
  const changed = new Set(changes.files.map(({ path }) => path));
  const files = (await ctx.workspace.files.scan()).files().filter(({ path }) => !changed.has(path));
  const here = new Map(files.map(({ path, content }) => [path, content]));
  for (const [path, blob] of filesIn(manifests, String(taken.fingerprint))) {
    if (!changed.has(path) && here.get(path) !== blob) return undefined;
    here.delete(path);
  }
  return here.size === 0 ? transferOf(ctx).treeOf("HEAD") : undefined;
}
