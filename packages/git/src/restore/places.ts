import { join } from "node:path";
import type { Place } from "@agentpack/core";

export const restoresDir = (place: Place): string => join(place.packDir, "restores");

const ownName = ({ worktree }: Place) => (worktree === "." ? "main" : `linked-${encodeURIComponent(worktree)}`);

/** Exists from before a restore's first change until after its last. */
export const markerFile = (place: Place): string => join(restoresDir(place), `${ownName(place)}.unfinished`);

export const lockDir = (place: Place): string => join(restoresDir(place), `${ownName(place)}.lock`);
