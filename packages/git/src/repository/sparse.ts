import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import type { Place, SkippedFile } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { foldersAbove, onDisk, type RawPath, toRaw } from "../files/raw-path.ts";
import { git } from "./native.ts";

/** The files that a sparse checkout keeps off the disk, with their object ids. They are not gone. */
async function leftOut({ root, git: folders }: Place): Promise<Map<RawPath, string>> {
  if (!folders || !existsSync(join(folders.dir, "info", "sparse-checkout"))) return new Map();
  const listing = (await git(root, ["ls-files", "-z", "-t", "--stage"])) ?? "";
  const files = [...listing.matchAll(/(?:^|\0)S \d+ (\w+) 0\t([^\0]+)/g)];
  return new Map(files.map(([, oid = "", path = ""]) => [path, oid]));
}

function isAbsent(root: string, path: RawPath): boolean {
  return attempt(() => !lstatSync(onDisk(root, path), { throwIfNoEntry: false })) ?? false;
}

/** The topmost files and folders that are absent because the checkout is sparse. */
export async function outsideCheckout(place: Place): Promise<SkippedFile[]> {
  const absent = new Map<RawPath, boolean>();
  for (const path of (await leftOut(place)).keys()) {
    for (const step of [...foldersAbove(path), path]) {
      if (!absent.has(step)) absent.set(step, isAbsent(place.root, step));
      if (absent.get(step)) break;
    }
  }
  return [...absent].flatMap(([path, gone]) => (gone ? { path, reason: "outside-checkout" as const } : []));
}

/** What git holds for those of the paths that a sparse checkout leaves out. */
export async function bytesLeftOut(place: Place, paths: string[]): Promise<Map<string, Buffer>> {
  const ids = await leftOut(place);
  const found = new Map<string, Buffer>();
  for (const path of paths) {
    const oid = ids.get(toRaw(path));
    const content = oid && isAbsent(place.root, toRaw(path)) ? await git(place.root, ["cat-file", "blob", oid]) : null;
    if (content !== null) found.set(path, Buffer.from(content, "latin1"));
  }
  return found;
}
