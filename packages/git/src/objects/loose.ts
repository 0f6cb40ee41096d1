import { lstatSync, readFileSync, utimesSync } from "node:fs";
import { idOfWhole, isObjectId } from "./id.ts";

export const objectPath = (dir: string, oid: string): string => `${dir}/${oid.slice(0, 2)}/${oid.slice(2)}`;

/**
 * The mtime, in seconds, that marks an object file of this size as whole. Cutting or overwriting the file breaks the
 * match, so one `lstat` tells a sound object from one that has to be read. For an object's age, use its ctime.
 */
export const sealFor = (size: number): number => 1e9 + 2 * (size % 2 ** 27);

/** An object's content. Throws if it is missing or is not what its id says. */
export function readLoose(dir: string, oid: string): Buffer {
  if (!isObjectId(oid)) throw new Error("not an object id");
  const stored = readFileSync(objectPath(dir, oid));
  // A manifest's trees are not compressed, so a resume needs no zlib. No zlib stream starts with a "t".
  const object = stored[0] === "t".charCodeAt(0) ? stored : process.getBuiltinModule("node:zlib").inflateSync(stored);
  if (idOfWhole(object) !== oid) throw new Error(`object ${oid} is damaged`);
  return object.subarray(object.indexOf(0) + 1);
}

/** Whether the object is there and whole. One that is not counts as missing, and so gets written again. */
export function hasObject(dir: string, oid: string): boolean {
  try {
    const path = objectPath(dir, oid);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return false;
    const seal = sealFor(stats.size);
    if (stats.mtimeMs === seal * 1000) return true;
    readLoose(dir, oid);
    utimesSync(path, seal, seal);
    return true;
  } catch {
    return false;
  }
}
