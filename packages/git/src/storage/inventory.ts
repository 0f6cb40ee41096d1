import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Inventory, Place, Progress, SnapshotWeight, Sweep } from "@agentpack/core";
import { writeFailure } from "../errno.ts";
import { pace } from "../files/pace.ts";
import { isObjectId } from "../objects/id.ts";
import { objectPath } from "../objects/loose.ts";
import { sweepScratch } from "../objects/scratch.ts";
import { objectsDir, shadowDir } from "../objects/shadow.ts";
import { bytesAt, entriesIn, isFanOut, isScratch } from "./disk.ts";
import { type Confirm, withoutLeases } from "./lease.ts";
import { pinned } from "./pins.ts";
import { walker } from "./reach.ts";
import { deleteRefs, readRefs } from "./refs.ts";
import { storeBytes } from "./usage.ts";

type Report = ((progress: Progress) => void) | undefined;

async function looseObjects(place: Place): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  const dir = objectsDir(place);
  const work = pace();
  for (const folder of entriesIn(dir).filter(isFanOut)) {
    for (const { name } of entriesIn(join(dir, folder.name))) {
      const oid = folder.name + name;
      if (isObjectId(oid)) sizes.set(oid, bytesAt(objectPath(dir, oid)));
    }
    if (work.due()) await work.rest();
  }
  return sizes;
}

/** Batches are written under a lease, so with no lease held every scratch folder is a dead process's. */
function sweepTemporary(place: Place, confirm: Confirm): void {
  for (const entry of entriesIn(shadowDir(place))) {
    confirm();
    if (entry.isDirectory() && isScratch(entry.name)) {
      rmSync(join(shadowDir(place), entry.name), { recursive: true, force: true });
    }
  }
  for (const dir of [shadowDir(place), join(place.packDir, "cache")]) if (entriesIn(dir).length > 0) sweepScratch(dir);
}

async function open(place: Place, onProgress: Report) {
  const pins = pinned(place);
  const refs = readRefs(place);
  const loose = await looseObjects(place);
  const bytes = await storeBytes(place);
  const walk = walker(place);
  /** The weighed snapshot, by its place in line, that first reached each loose object. */
  const firstUser = new Map<string, number>();
  const weighed: string[] = [];

  async function weigh(id: string, user: number): Promise<SnapshotWeight> {
    let sum = 0;
    const readable = await walk(id, (oid) => {
      firstUser.set(oid, user);
      sum += loose.get(oid) ?? 0;
    });
    return { bytes: sum, readable };
  }

  let fixedBytes = bytes.manifests + Math.max(0, bytes.snapshots - [...loose.values()].reduce((a, b) => a + b, 0));
  const unreadable: string[] = [];
  for (const oid of refs.foreign) {
    const weight = await weigh(oid, -1);
    fixedBytes += weight.bytes;
    if (!weight.readable) unreadable.push(oid);
  }

  const inventory: Inventory = {
    bytes,
    fixedBytes,
    unreadable,
    snapshots: [...refs.snapshots].map((id) => ({ id, pending: pins.has(id), packed: !loose.has(id) })),
    weigh(id) {
      onProgress?.({ phase: "gc", done: weighed.length, total: null });
      return weigh(id, weighed.push(id) - 1);
    },
  };

  async function sweep(keep: number, confirm: Confirm): Promise<void> {
    const kept = new Set(weighed.slice(0, keep));
    const dropped = new Set([...refs.snapshots].filter((id) => !kept.has(id)));
    const unused = [...loose.keys()].filter((oid) => (firstUser.get(oid) ?? keep) >= keep);
    confirm();
    await deleteRefs(place, dropped);
    // Commits go first, so that a snapshot which a kill leaves half removed reads as absent and not as damaged.
    unused.sort((a, b) => Number(dropped.has(b)) - Number(dropped.has(a)));
    const work = pace();
    for (const [done, oid] of unused.entries()) {
      if (done % 100 === 0) onProgress?.({ phase: "gc", done, total: unused.length });
      confirm();
      rmSync(objectPath(objectsDir(place), oid), { force: true });
      if (work.due()) await work.rest();
    }
    onProgress?.({ phase: "gc", done: unused.length, total: unused.length });
  }

  return { inventory, sweep };
}

export const takeInventory = async (place: Place, onProgress: Report): Promise<Inventory> =>
  (await open(place, onProgress)).inventory;

export const collect = <Plan>(
  place: Place,
  { waitMs, onProgress }: { waitMs: number; onProgress?: Report },
  decide: (inventory: Inventory) => Promise<Sweep<Plan>>,
): Promise<Plan> =>
  withoutLeases(place, waitMs, async (confirm) => {
    const { inventory, sweep } = await open(place, onProgress);
    const { plan, keep } = await decide(inventory);
    sweepTemporary(place, confirm);
    if (keep !== "all") await sweep(keep, confirm);
    return plan;
  }).catch((error) => {
    throw writeFailure(error, shadowDir(place));
  });
