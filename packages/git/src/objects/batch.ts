import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pace } from "../files/pace.ts";
import { flushFiles, flushFolders } from "./flush.ts";
import { hasObject, objectPath, sealFor } from "./loose.ts";
import { milestones } from "./milestones.ts";
import { scratchName, sweepScratch } from "./scratch.ts";

export interface Batch {
  /** Takes an object in its stored form. Add children before their parents. */
  add(oid: string, stored: Uint8Array): void;
  /** Call between objects. Now and then it names those added so far, so that an abandoned batch is not all lost. */
  keepProgress(): Promise<void>;
}

/**
 * Adds objects to the folder `dir`, durably. They wait in a scratch folder, reach the disk together, and only then get
 * their names, in order. So no crash leaves a torn object, and many objects share one flush.
 */
export async function withBatch<T>(dir: string, fill: (batch: Batch) => Promise<T>): Promise<T> {
  const scratch = join(dirname(dir), scratchName());
  const added = new Set<string>();
  const waiting: string[] = [];
  const due = milestones();
  let publishing: Promise<void> | undefined;
  sweepScratch(dirname(dir));
  mkdirSync(scratch, { mode: 0o700 });
  try {
    const result = await fill({
      add(oid, stored) {
        if (added.has(oid)) return;
        const seal = sealFor(stored.length);
        writeFileSync(`${scratch}/${oid}`, stored, { mode: 0o600 });
        utimesSync(`${scratch}/${oid}`, seal, seal);
        added.add(oid);
        waiting.push(oid);
      },
      async keepProgress() {
        // One round at a time keeps the order.
        if (!publishing && due()) {
          publishing = publish(dir, scratch, waiting.splice(0));
          await publishing;
          publishing = undefined;
        }
        await publishing;
      },
    });
    await publish(dir, scratch, waiting);
    return result;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function publish(dir: string, scratch: string, oids: string[]): Promise<void> {
  if (oids.length === 0) return;
  await flushFiles(oids.map((oid) => `${scratch}/${oid}`));
  const folders = [...new Set(oids.map((oid) => oid.slice(0, 2)))].map((name) => join(dir, name));
  for (const folder of folders) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const work = pace();
  for (const oid of oids) {
    try {
      renameSync(`${scratch}/${oid}`, objectPath(dir, oid));
    } catch (error) {
      // Windows refuses to replace a file that is open, which here means that another writer was first.
      if (!hasObject(dir, oid)) throw error;
    }
    if (work.due()) await work.rest();
  }
  await flushFolders([...folders, dir]);
}
