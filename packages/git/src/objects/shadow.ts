import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { flushFolders, replaceDurably } from "./flush.ts";

const SKELETON = {
  HEAD: "ref: refs/heads/main\n",
  config: "[core]\n\trepositoryformatversion = 0\n\tbare = true\n[gc]\n\tauto = 0\n",
};

export const shadowDir = (place: Place): string => join(place.packDir, "shadow.git");

export const objectsDir = (place: Place): string => join(shadowDir(place), "objects");

const refFile = (id: string) => `refs/snapshots/${id}`;

export const writeDurably = (place: Place, name: string, text: string): Promise<void> =>
  replaceDurably(shadowDir(place), join(shadowDir(place), name), text);

/** Makes whatever the bare repository lacks. */
export async function ensureShadow(place: Place): Promise<void> {
  const dir = shadowDir(place);
  const made = ["objects", "manifests", "refs/snapshots"].filter((name) =>
    mkdirSync(join(dir, name), { recursive: true, mode: 0o700 }),
  );
  for (const [name, text] of Object.entries(SKELETON)) {
    if (!statSync(join(dir, name), { throwIfNoEntry: false })?.size) await writeDurably(place, name, text);
  }
  if (made.length > 0) await flushFolders([join(dir, "refs"), dir, place.packDir]);
}

const textIn = (place: Place, name: string) => attempt(() => readFileSync(join(shadowDir(place), name), "utf8")) ?? "";

const hasLooseRef = (place: Place, id: string) => textIn(place, refFile(id)) === `${id}\n`;

/** A ref is packed before its file goes, so this order never misses one. */
export const hasSnapshotRef = (place: Place, id: string): boolean =>
  hasLooseRef(place, id) || textIn(place, "packed-refs").includes(`${id} ${refFile(id)}\n`);

/** The last step of a snapshot: all that the ref reaches must be on the disk already. */
export async function writeSnapshotRef(place: Place, id: string): Promise<void> {
  if (!hasLooseRef(place, id)) await writeDurably(place, refFile(id), `${id}\n`);
}
