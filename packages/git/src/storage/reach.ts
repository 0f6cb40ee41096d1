import { pace } from "../files/pace.ts";
import { readObject } from "../objects/read.ts";
import { decodeTree, FOLDER, OPAQUE } from "../objects/tree.ts";

export type Link = [type: "commit" | "tree" | "blob", oid: string, name: string];

function linksOf(type: "commit" | "tree", object: Buffer): Link[] {
  if (type === "tree") {
    const entries = decodeTree(object).filter(({ mode }) => mode !== OPAQUE);
    return entries.map(({ mode, oid, path }) => [mode === FOLDER ? "tree" : "blob", oid, path]);
  }
  const [header = ""] = object.toString("latin1").split("\n\n");
  if (!header.startsWith("tree ")) throw new Error("not a commit");
  return [...header.matchAll(/^(tree|parent) ([0-9a-f]{40})$/gm)].map(([, field, oid = ""]) => [
    field === "tree" ? "tree" : "commit",
    oid,
    "",
  ]);
}

/** Calls `visit` for what no earlier call reached, and is false if a commit or tree was unreadable. */
export type Walk = (from: Link, visit?: (oid: string, name: string) => void) => Promise<boolean>;

/** Makes walks of the objects in `dir`. Objects never change, so later walks read nothing that an earlier one has. */
export function walks(dir: string): () => Walk {
  const known = new Map<string, Link[]>();
  // The versions of a folder share most of their entries, and so share them in memory.
  const shared = new Map<string, Link>();
  const one = (link: Link): Link => shared.get(link[1]) ?? (shared.set(link[1], link) && link);
  const work = pace();
  return () => {
    const seen = new Set<string>();
    return async (from, visit) => {
      let whole = true;
      const queue = [from];
      for (const [type, oid, name] of queue) {
        if (seen.has(oid)) continue;
        seen.add(oid);
        visit?.(oid, name);
        if (type === "blob") continue;
        try {
          const links = known.get(oid) ?? linksOf(type, readObject(dir, oid)).map(one);
          known.set(oid, links);
          for (const link of links) queue.push(link);
        } catch {
          whole = false;
        }
        if (work.due()) await work.rest();
      }
      return whole;
    };
  };
}
