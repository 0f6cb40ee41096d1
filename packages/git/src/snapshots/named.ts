import { lstatSync, type Stats } from "node:fs";
import type { Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { foldersAbove, onDisk, type RawPath } from "../files/raw-path.ts";
import { type Listing, walk } from "../scan/walk.ts";
import { rulesFor } from "./named-rules.ts";

export interface Named {
  listing: Listing;
  /** For each path, where the way to it ends: at itself, or higher up at what is gone, skipped or no folder. */
  ends: Set<RawPath>;
}

const BEARS_ON_OTHERS = /(?:^|\/)(?:\.gitignore$|\.git(?:\/|$))/;
const NOT_PLAIN = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** Null on any failure: the walk tells what is missing from what is unreadable. */
const statsOf = (place: Place, path: RawPath): Stats | null => attempt(() => lstatSync(onDisk(place.root, path)));

/** The worktree's listing on the way to these paths alone. Null when only a whole walk gives the right answer. */
export async function listNamed(place: Place, paths: RawPath[], includeIgnored: boolean): Promise<Named | null> {
  if (paths.some((path) => BEARS_ON_OTHERS.test(path) || NOT_PLAIN.test(path))) return null;
  const steps = new Map<RawPath, Stats | null>();
  const ways = paths.map((path) => [...foldersAbove(path), path]);
  for (const way of ways) {
    for (const step of way) {
      if (!steps.has(step)) steps.set(step, statsOf(place, step));
      if (!steps.get(step)?.isDirectory()) break;
    }
  }
  const present = [...steps.keys()].filter((step) => steps.get(step));
  const listing = await walk(place, await rulesFor(place, present), { includeIgnored, only: new Set(steps.keys()) });
  const listed = new Set([...listing.entries, ...listing.skipped].map(({ path }) => path));
  const ends = new Set<RawPath>();
  for (const way of ways) {
    const end = way.find((step) => listed.has(step) || !steps.get(step));
    // It is there but was not listed: a folder, or a name that the file system spells in another case.
    if (end === undefined) return null;
    ends.add(end);
  }
  return { listing, ends };
}
