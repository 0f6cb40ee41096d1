import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place, RecordBytes, StoreBytes } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { pace } from "../files/pace.ts";
import { isScratch, scratchName } from "../objects/scratch.ts";
import { shadowDir } from "../objects/shadow.ts";
import { bytesAt, entriesIn, isFanOut } from "./disk.ts";

/** Each folder of loose objects, with its ctime and bytes. Objects never change, so only a changed folder is counted. */
type Tally = Record<string, [ctimeMs: number, bytes: number]>;

// A folder that changed this recently may change again within one tick of a coarse clock.
const RACY_MS = 2000;

const tallyFile = (place: Place) => join(place.packDir, "cache", "store-size.json");

const readTally = (place: Place): Tally => ({ ...attempt(() => JSON.parse(readFileSync(tallyFile(place), "utf8"))) });

function saveTally(place: Place, tally: Tally): void {
  const scratch = join(dirname(tallyFile(place)), scratchName());
  try {
    mkdirSync(dirname(scratch), { recursive: true, mode: 0o700 });
    writeFileSync(scratch, JSON.stringify(tally), { mode: 0o600 });
    renameSync(scratch, tallyFile(place));
  } catch {
    // The next caller counts again.
  }
}

export async function storeBytes(place: Place): Promise<StoreBytes> {
  const known = readTally(place);
  const tally: Tally = {};
  const work = pace();
  let learned = false;

  async function objectsIn(name: string): Promise<number> {
    let sum = 0;
    for (const entry of entriesIn(join(shadowDir(place), name))) {
      const key = `${name}/${entry.name}`;
      const path = join(shadowDir(place), key);
      const ctimeMs = isFanOut(entry) ? lstatSync(path, { throwIfNoEntry: false })?.ctimeMs : undefined;
      const settled = ctimeMs !== undefined && Date.now() - ctimeMs > RACY_MS;
      const saved = known[key];
      const fits = settled && saved?.[0] === ctimeMs && Number.isSafeInteger(saved[1]);
      const bytes = fits ? saved[1] : bytesAt(path);
      if (settled) tally[key] = [ctimeMs, bytes];
      learned ||= settled && !fits;
      sum += bytes;
      if (work.due()) await work.rest();
    }
    return sum;
  }

  const [snapshots, manifests] = [await objectsIn("objects"), await objectsIn("manifests")];
  const scratch = entriesIn(shadowDir(place)).filter(({ name }) => isScratch(name));
  const temporary = scratch.reduce((sum, { name }) => sum + bytesAt(join(shadowDir(place), name)), 0);
  if (learned) saveTally(place, tally);
  return { snapshots, manifests, temporary };
}

export function recordBytes(place: Place): RecordBytes {
  const bytes: RecordBytes = { ledgers: 0, evidence: 0, cache: 0, other: 0 };
  const kinds = new Map<string, keyof RecordBytes>([
    ["events.jsonl", "ledgers"],
    ["evidence", "evidence"],
    ["cache", "cache"],
  ]);
  const tasks = join(place.packDir, "tasks");
  const folders = entriesIn(tasks).filter((entry) => entry.isDirectory());
  for (const dir of [place.packDir, ...folders.map(({ name }) => join(tasks, name))]) {
    for (const { name } of entriesIn(dir)) {
      const path = join(dir, name);
      if (path !== tasks && path !== shadowDir(place)) bytes[kinds.get(name) ?? "other"] += bytesAt(path);
    }
  }
  return bytes;
}
