import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import type { UnfinishedRestore } from "@agentpack/core";
import { AgentpackError, type Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { flushFolders } from "../objects/flush.ts";
import { removeTemporary } from "./disk.ts";
import { readJournal, writeDurably } from "./journal.ts";
import { markerFile, restoreLock, restoresDir } from "./places.ts";

interface Marker {
  /** Newest first. There are several when a restore was cut short after another was. */
  restores: { checkpoint: string; undo: string }[];
  since: string;
  /** Whether its temporary files are gone. */
  swept: boolean;
}

export function readMarker(place: Place): Marker | null {
  const file = markerFile(place);
  const marker = attempt((): Marker => JSON.parse(readFileSync(file, "utf8")));
  const sound = attempt(() => marker?.restores.every((one) => typeof one.undo === "string"));
  if (marker && sound && typeof marker.since === "string") return marker;
  // A damaged marker still says that something was left unfinished.
  const since = attempt(() => statSync(file).mtime.toISOString());
  return since ? { restores: [{ checkpoint: "", undo: "agentpack checkpoint list --all" }], since, swept: true } : null;
}

export async function writeMarker(place: Place, marker: Marker | null): Promise<void> {
  if (marker) return writeDurably(place, markerFile(place), marker);
  if (!existsSync(markerFile(place))) return;
  rmSync(markerFile(place), { force: true });
  // The work is done, and must not look failed. A marker that a power cut brings back only warns once too often.
  await flushFolders([restoresDir(place)]).catch(() => {});
}

function busy(holder: string): AgentpackError {
  const message = `This worktree is being restored by ${holder}, so nothing was changed.`;
  return new AgentpackError("locked", message, "Try again when it has finished, or end it if it is stuck.");
}

export const exclusively = <T>(place: Place, work: () => Promise<T>, waitMs = 60_000): Promise<T> =>
  restoreLock(place).hold({ waitMs, busy }, work);

export const settle = (place: Place): Promise<void> => writeMarker(place, null);

/** Removes the temporary files of a restore that was killed. The caller holds the lock. */
function sweep(place: Place, marker: Marker | null): void {
  for (const { checkpoint } of marker && !marker.swept ? marker.restores : []) {
    const paths = attempt(() => readJournal(place, checkpoint).written.map(([path]) => path));
    removeTemporary(place.root, paths ?? []);
  }
}

export async function unfinished(place: Place, now: () => Date): Promise<UnfinishedRestore | null> {
  if (restoreLock(place).holder()) return null;
  if (readMarker(place)?.swept === false) {
    const tidy = async () => {
      const marker = readMarker(place);
      sweep(place, marker);
      if (marker) await writeMarker(place, { ...marker, since: now().toISOString(), swept: true });
    };
    // A reader without write access still warns.
    await exclusively(place, tidy, 0).catch(() => {});
  }
  const marker = readMarker(place);
  return marker && { undo: marker.restores.map(({ undo }) => undo), since: marker.since };
}
