import { existsSync } from "node:fs";
import { AgentpackError, type Place } from "@agentpack/core";
import { isObjectId, type ObjectType } from "../objects/id.ts";
import { objectPath } from "../objects/loose.ts";
import type { ObjectReader } from "../objects/read.ts";
import { hasSnapshotRef, objectsDir } from "../objects/shadow.ts";
import { decodeSnapshot, type Layout } from "./layout.ts";

const HINT = 'Pick another checkpoint from `agentpack checkpoint list`, or take one: agentpack checkpoint -m "…"';

const damaged = (problem: string, cause: unknown) =>
  new AgentpackError("damaged-snapshot", `The snapshot store is damaged: ${problem}.`, HINT, { cause });

/** A reader for objects that have to be there: what cannot be read is damage, never absence. */
export const insistOn =
  (read: ObjectReader): ObjectReader =>
  (type: ObjectType, oid: string) =>
    read(type, oid).catch((error) => {
      throw damaged(`${type} ${oid} is missing or cannot be read`, error);
    });

export async function openSnapshot(place: Place, id: string, read: ObjectReader): Promise<Layout> {
  const absent = () => new AgentpackError("no-snapshot", `Snapshot ${id} is not in this pack.`, HINT);
  if (!isObjectId(id)) throw absent();
  const commit = await read("commit", id).catch((error) => {
    const known = hasSnapshotRef(place, id) || existsSync(objectPath(objectsDir(place), id));
    throw known ? damaged(`snapshot ${id} cannot be read`, error) : absent();
  });
  return decodeSnapshot(commit, read).catch((error) => {
    throw damaged(`snapshot ${id} cannot be read`, error);
  });
}
