import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { whileBusy } from "../files/busy.ts";
import { flushFiles, flushFolders } from "./flush.ts";
import { scratchName } from "./scratch.ts";

const SKELETON = {
  HEAD: "ref: refs/heads/main\n",
  config: "[core]\n\trepositoryformatversion = 0\n\tbare = true\n[gc]\n\tauto = 0\n",
};

export const shadowDir = (place: Place): string => join(place.packDir, "shadow.git");

export const objectsDir = (place: Place): string => join(shadowDir(place), "objects");

const refFile = (id: string) => `refs/snapshots/${id}`;

export async function writeDurably(place: Place, name: string, text: string): Promise<void> {
  const scratch = join(shadowDir(place), scratchName());
  const target = join(shadowDir(place), name);
  try {
    writeFileSync(scratch, text, { mode: 0o600 });
    await flushFiles([scratch]);
    whileBusy(() => renameSync(scratch, target));
  } finally {
    rmSync(scratch, { force: true });
  }
  await flushFolders([dirname(target)]);
}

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

export function hasSnapshotRef(place: Place, id: string): boolean {
  return attempt(() => readFileSync(join(shadowDir(place), refFile(id)), "utf8")) === `${id}\n`;
}

/** The last step of a snapshot: all that the ref reaches must be on the disk already. */
export async function writeSnapshotRef(place: Place, id: string): Promise<void> {
  if (!hasSnapshotRef(place, id)) await writeDurably(place, refFile(id), `${id}\n`);
}
