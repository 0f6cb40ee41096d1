import type { Place } from "@agentpack/core";
import { writeFailure } from "../errno.ts";
import { toRaw } from "../files/raw-path.ts";
import { shadowDir } from "../objects/shadow.ts";
import { buildTrees, FILE } from "../objects/tree.ts";
import { storeSmall } from "./store.ts";

/** A snapshot of one file. It is laid out like any other, so collection and the search for secrets cover it. */
export async function keepFile(place: Place, path: string, content: Uint8Array): Promise<{ id: string }> {
  try {
    const id = await storeSmall(place, (add) => {
      const trees = buildTrees([{ path: toRaw(path), mode: FILE, oid: add("blob", Buffer.from(content)) }]);
      for (const tree of trees.objects.values()) add("tree", tree);
      return { files: trees.root, skipped: [], ignored: [] };
    });
    return { id };
  } catch (error) {
    throw writeFailure(error, shadowDir(place));
  }
}
