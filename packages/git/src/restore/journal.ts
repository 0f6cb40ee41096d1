import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AgentpackError, type Place } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import type { RawPath } from "../files/raw-path.ts";
import { flushFolders, replaceDurably } from "../objects/flush.ts";
import { sweepScratch } from "../objects/scratch.ts";
import { restoresDir } from "./places.ts";

/** What one restore set out to do, and what a snapshot does not hold about the files that it found. */
export interface Journal {
  /** Each path that it changes, with the id of the content that it writes there. */
  written: [RawPath, string | null][];
  /** The permission bits of those files, and of the folders above them, which end in `/`. */
  permissions: [RawPath, number][];
}

const journalFile = (place: Place, safety: string) => join(restoresDir(place), `${encodeURIComponent(safety)}.json`);

export async function writeDurably(place: Place, file: string, value: object): Promise<void> {
  const dir = restoresDir(place);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  sweepScratch(dir);
  await replaceDurably(dir, file, `${JSON.stringify({ format: 1, ...value })}\n`);
  await flushFolders([place.packDir]);
}

export const writeJournal = (place: Place, safety: string, journal: Journal): Promise<void> =>
  writeDurably(place, journalFile(place, safety), journal);

export function readJournal(place: Place, safety: string): Journal {
  const journal = attempt((): Partial<Journal> => JSON.parse(readFileSync(journalFile(place, safety), "utf8")));
  const { written, permissions } = journal ?? {};
  const isPairs = (list: unknown) => Array.isArray(list) && list.every((pair) => typeof pair?.[0] === "string");
  if (written && permissions && isPairs(written) && isPairs(permissions)) return { written, permissions };
  throw new AgentpackError(
    "no-checkpoint",
    `There is no record of files that were restored after checkpoint ${safety}.`,
    `Compare with all that it holds: agentpack restore ${safety} --all`,
  );
}
