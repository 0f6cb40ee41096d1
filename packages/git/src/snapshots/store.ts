import { deflateSync } from "node:zlib";
import type { Place } from "@agentpack/core";
import { withBatch } from "../objects/batch.ts";
import { type ObjectType, objectId, withHeader } from "../objects/id.ts";
import { hasObject } from "../objects/loose.ts";
import { ensureShadow, objectsDir, writeSnapshotRef } from "../objects/shadow.ts";
import { encodeSnapshot, type Layout } from "./layout.ts";

/** Stores an object, and gives its id. Add children before their parents. */
export type AddObject = (type: ObjectType, body: Buffer) => string;

/** Stores a snapshot of few new objects, which is done sooner than isomorphic-git is loaded. Gives its id. */
export async function storeSmall(place: Place, fill: (add: AddObject) => Layout): Promise<string> {
  const dir = objectsDir(place);
  await ensureShadow(place);
  const id = await withBatch(dir, async (batch) => {
    const add: AddObject = (type, body) => {
      const oid = objectId(type, body);
      if (!hasObject(dir, oid)) batch.add(oid, deflateSync(withHeader(type, body)));
      return oid;
    };
    const { meta, top, commitBytes } = encodeSnapshot(fill(add));
    add("blob", meta);
    add("tree", top);
    return add("commit", commitBytes);
  });
  await writeSnapshotRef(place, id);
  return id;
}
