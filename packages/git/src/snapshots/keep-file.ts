import { deflateSync } from "node:zlib";
import type { Place } from "@agentpack/core";
import { writeFailure } from "../errno.ts";
import { toRaw } from "../files/raw-path.ts";
import { withBatch } from "../objects/batch.ts";
import { type ObjectType, objectHeader, objectId } from "../objects/id.ts";
import { hasObject } from "../objects/loose.ts";
import { ensureShadow, objectsDir, shadowDir, writeSnapshotRef } from "../objects/shadow.ts";
import { buildTrees, FILE } from "../objects/tree.ts";
import { encodeSnapshot } from "./layout.ts";

/** A snapshot of one file. It is laid out like any other, so collection and the search for secrets cover it. */
export async function keepFile(place: Place, path: string, content: Uint8Array): Promise<{ id: string }> {
  const bytes = Buffer.from(content);
  const trees = buildTrees([{ path: toRaw(path), mode: FILE, oid: objectId("blob", bytes) }]);
  const { id, meta, top, commitBytes } = encodeSnapshot({ files: trees.root, skipped: [], ignored: [] });
  const dir = objectsDir(place);
  try {
    await ensureShadow(place);
    await withBatch(dir, async (batch) => {
      function add(type: ObjectType, body: Buffer) {
        const oid = objectId(type, body);
        if (!hasObject(dir, oid))
          batch.add(oid, deflateSync(Buffer.concat([Buffer.from(objectHeader(type, body.length)), body])));
      }
      for (const blob of [bytes, meta]) add("blob", blob);
      for (const tree of [...trees.objects.values(), top]) add("tree", tree);
      add("commit", commitBytes);
    });
    await writeSnapshotRef(place, id);
    return { id };
  } catch (error) {
    throw writeFailure(error, shadowDir(place));
  }
}
