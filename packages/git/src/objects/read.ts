import type { Place } from "@agentpack/core";
import { isObjectId, type ObjectType } from "./id.ts";
import { readLoose } from "./loose.ts";
import { readPacked } from "./packs.ts";
import { objectsDir } from "./shadow.ts";

/** An object's content, loose or packed. Throws if it is missing or is not what its id says. */
export function readObject(dir: string, oid: string): Buffer {
  try {
    return readLoose(dir, oid);
  } catch (error) {
    const packed = isObjectId(oid) && readPacked(dir, oid);
    if (packed) return packed;
    throw error;
  }
}

export type ObjectReader = (type: ObjectType, oid: string) => Promise<Buffer>;

/** Reads the objects of snapshots. */
export const objectReader =
  (place: Place): ObjectReader =>
  async (_, oid) =>
    readObject(objectsDir(place), oid);
