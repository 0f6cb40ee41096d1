import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "@agentpack/core";

/** The ctime, which no tool can set back. A file that is gone left its mark on the nearest folder. */
function lastTouched(path: string): number {
  try {
    return Math.floor(lstatSync(path).ctimeMs);
  } catch {
    return dirname(path) === path ? Number.POSITIVE_INFINITY : lastTouched(dirname(path));
  }
}

export function touchedSince(place: Place, paths: string[], ts: string): string[] {
  const since = Date.parse(ts) || 0;
  return paths.filter((path) => lastTouched(join(place.root, path)) >= since);
}
