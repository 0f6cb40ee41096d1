import type { Place } from "@agentpack/core";
import { toRaw } from "../files/raw-path.ts";
import { objectReader } from "../objects/read.ts";
import { decodeTree } from "../objects/tree.ts";
import { decodeSnapshot } from "./layout.ts";

async function storedFile(place: Place, snapshot: string, path: string): Promise<Buffer | null> {
  const read = objectReader(place);
  let oid: string | undefined = (await decodeSnapshot(await read("commit", snapshot), read)).files;
  for (const name of toRaw(path).split("/")) {
    oid = decodeTree(await read("tree", oid)).find((entry) => entry.path === name)?.oid;
    if (!oid) return null;
  }
  return read("blob", oid);
}

export async function hunksSince(
  place: Place,
  snapshot: string,
  path: string,
  now: Uint8Array,
  context: number,
): Promise<string | null> {
  const old = await storedFile(place, snapshot, path).catch(() => null);
  return old && (await import("./patch.ts")).textHunks(old, Buffer.from(now), context);
}
