import type { Place } from "@agentpack/core";
import { pace } from "../files/pace.ts";
import { readLoose } from "../objects/loose.ts";
import { objectsDir } from "../objects/shadow.ts";
import { decodeTree, FOLDER, OPAQUE } from "../objects/tree.ts";
import type { ObjectReader } from "../snapshots/isomorphic.ts";

type Link = [type: "commit" | "tree" | "blob", oid: string];

function linksOf(type: "commit" | "tree", object: Buffer): Link[] {
  if (type === "tree") {
    const entries = decodeTree(object).filter(({ mode }) => mode !== OPAQUE);
    return entries.map(({ mode, oid }) => [mode === FOLDER ? "tree" : "blob", oid]);
  }
  const [header = ""] = object.toString("latin1").split("\n\n");
  if (!header.startsWith("tree ")) throw new Error("not a commit");
  return [...header.matchAll(/^(tree|parent) ([0-9a-f]{40})$/gm)].map(([, field, oid = ""]) => [
    field === "tree" ? "tree" : "commit",
    oid,
  ]);
}

/** Walks commits. It calls `visit` for what no earlier walk reached, and is false if a commit or tree was unreadable. */
export function walker(place: Place): (commit: string, visit: (oid: string) => void) => Promise<boolean> {
  const seen = new Set<string>();
  const work = pace();
  let packed: Promise<ObjectReader> | undefined;

  async function read(type: "commit" | "tree", oid: string): Promise<Buffer> {
    try {
      return readLoose(objectsDir(place), oid);
    } catch {
      packed ??= import("../snapshots/isomorphic.ts").then(({ objectReader }) => objectReader(place));
      return (await packed)(type, oid);
    }
  }

  return async (commit, visit) => {
    let whole = true;
    const queue: Link[] = [["commit", commit]];
    for (const [type, oid] of queue) {
      if (seen.has(oid)) continue;
      seen.add(oid);
      visit(oid);
      if (type === "blob") continue;
      try {
        for (const link of linksOf(type, await read(type, oid))) queue.push(link);
      } catch {
        whole = false;
      }
      if (work.due()) await work.rest();
    }
    return whole;
  };
}
