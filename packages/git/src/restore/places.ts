import { join } from "node:path";
import type { Place } from "@agentpack/core";
import { type PackLock, packLock } from "@agentpack/store-fs";

export const restoresDir = (place: Place): string => join(place.packDir, "restores");

const ownName = ({ worktree }: Place) => (worktree === "." ? "main" : `linked-${encodeURIComponent(worktree)}`);

/** Exists from before a restore's first change until after its last. */
export const markerFile = (place: Place): string => join(restoresDir(place), `${ownName(place)}.unfinished`);

export const restoreLock = (place: Place): PackLock => packLock(place.packDir, `restores/${ownName(place)}`);
