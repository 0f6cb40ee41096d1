import type { RawPath } from "../files/raw-path.ts";
import { decodeTree, FOLDER, type Leaf } from "./tree.ts";

/** A path whose content or mode differs. The side that lacks it is undefined. */
export interface Difference {
  path: RawPath;
  before: Leaf | undefined;
  after: Leaf | undefined;
}

export const kindOf = ({ before, after }: Difference): "added" | "changed" | "removed" =>
  before && after ? "changed" : after ? "added" : "removed";

/** The files that differ between two trees. It opens no folder that both share, and fails if `read` does. */
export async function compareTrees(
  from: string,
  to: string,
  read: (oid: string) => Promise<Buffer>,
): Promise<Difference[]> {
  const differences: Difference[] = [];

  // A folder's key ends in `/`, so a file that became a folder is a removal and some additions.
  async function entriesOf(prefix: RawPath, oid: string | undefined): Promise<Map<RawPath, Leaf>> {
    const entries = oid === undefined ? [] : decodeTree(await read(oid));
    return new Map(
      entries.map((entry) => {
        const path = prefix + entry.path + (entry.mode === FOLDER ? "/" : "");
        return [path, { ...entry, path }];
      }),
    );
  }

  async function compare(prefix: RawPath, left: string | undefined, right: string | undefined): Promise<void> {
    const earlier = await entriesOf(prefix, left);
    const later = await entriesOf(prefix, right);
    for (const path of new Set([...earlier.keys(), ...later.keys()])) {
      const before = earlier.get(path);
      const after = later.get(path);
      if (before?.oid === after?.oid && before?.mode === after?.mode) continue;
      if (path.endsWith("/")) await compare(path, before?.oid, after?.oid);
      else differences.push({ path, before, after });
    }
  }

  await compare("", from, to);
  return differences;
}
