import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { pace } from "../files/pace.ts";
import { flushFiles, flushFolders } from "../objects/flush.ts";
import { withHeader } from "../objects/id.ts";
import { hasObject, objectPath, readLoose } from "../objects/loose.ts";
import { type Packfile, packsIn, readFrom, sizesIn } from "../objects/packs.ts";
import { scratchName } from "../objects/scratch.ts";
import { NO_GIT, runGit } from "../repository/native.ts";
import { bytesAt, entriesIn } from "./disk.ts";
import type { Confirm } from "./lease.ts";

// No lease is needed here. A writer counts only on loose objects and on what a ref reaches, and all of that stays.

const OURS = "agentpack-";
/** Packs up to this size are always merged, so that their objects can be stored as differences from each other. */
const SMALL_BYTES = 4 << 20;
const SETTINGS = ["packSizeLimit=0", "indexVersion=2", "threads=1", "windowMemory=64m"];

/** A pack that the user's `git gc` made is never rewritten. */
export const isOurs = ({ path }: Packfile): boolean => basename(path).startsWith(OURS);

export interface Repacking {
  /** Loose objects to move into a pack. */
  cold: string[];
  /** A name that an object's other versions share. Undefined for one that nothing needs any more. */
  nameOf(oid: string): string | undefined;
  /** The loose objects are trees that are not compressed, which git cannot read. */
  plain?: boolean;
}

/** The packs that hold what must go, and those that are not much larger than all that is packed with them. */
function worthRewriting(dir: string, { cold, nameOf }: Repacking): Packfile[] {
  let bytes = cold.reduce((sum, oid) => sum + bytesAt(objectPath(dir, oid)), 0);
  const packs = packsIn(dir).filter(isOurs);
  const sized = packs.map((pack) => ({ pack, size: bytesAt(`${pack.path}.pack`) })).sort((a, b) => a.size - b.size);
  return sized.flatMap(({ pack, size }) => {
    const small = size <= Math.max(SMALL_BYTES, 2 * bytes);
    if (!small && [...sizesIn(pack).keys()].every((oid) => nameOf(oid) !== undefined)) return [];
    bytes += size;
    return pack;
  });
}

/** Has git write one pack in `scratch`, and reads every object back from it. Null without git. */
async function writePack(dir: string, scratch: string, names: Map<string, string>): Promise<Packfile | null> {
  for (const folder of ["info", "pack"]) mkdirSync(join(scratch, folder), { recursive: true, mode: 0o700 });
  writeFileSync(join(scratch, "info", "alternates"), `../${basename(dir)}\n`);
  const args = ["--git-dir=.", ...SETTINGS.flatMap((setting) => ["-c", `pack.${setting}`]), "pack-objects", "-q"];
  const input = [...names].map(([oid, name]) => `${oid} ${name.replace(/[^!-~]/g, "")}\n`).join("");
  const shape = ["--delta-base-offset", "--depth=20", join(scratch, "pack", "new")];
  const result = await runGit(dirname(dir), [...args, ...shape], { input, env: { GIT_OBJECT_DIRECTORY: scratch } });
  if (result === NO_GIT) return null;
  const [pack] = result.ok ? packsIn(scratch) : [];
  if (!pack) throw new Error(result.problem);
  const work = pace();
  for (const oid of names.keys()) {
    if (!readFrom(pack, oid)) throw new Error(`the new pack lacks ${oid}`);
    if (work.due()) await work.rest();
  }
  return pack;
}

/** Gives the pack's path. The index comes last, and is what makes a reader see it. */
async function publish(dir: string, { path }: Packfile): Promise<string> {
  const target = `${dir}/pack/${basename(path).replace("new-", OURS)}`;
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  for (const ending of [".pack", ".idx"]) {
    chmodSync(path + ending, 0o600);
    await flushFiles([path + ending]);
    renameSync(path + ending, target + ending);
    await flushFolders([dirname(target), dir]);
  }
  return target;
}

/** Removes our pack files that have no index. */
export function sweepPacks(dir: string): void {
  const names = entriesIn(join(dir, "pack")).map(({ name }) => name);
  for (const name of names) {
    const indexed = names.includes(name.replace(/\.\w+$/, ".idx"));
    if (name.startsWith(OURS) && !indexed) rmSync(join(dir, "pack", name), { force: true });
  }
}

/** Nothing is removed until its new copy is on the disk and has been read back. False if there is no git to do it. */
export async function repack(dir: string, job: Repacking, confirm: Confirm): Promise<boolean> {
  const old = worthRewriting(dir, job);
  const cold = job.cold.filter((oid) => hasObject(dir, oid));
  const names = new Map<string, string>();
  for (const oid of [...cold, ...old.flatMap((pack) => [...sizesIn(pack).keys()])]) {
    const name = job.nameOf(oid);
    if (name !== undefined) names.set(oid, name);
  }
  const scratch = join(dirname(dir), scratchName());
  let made: string | undefined;
  try {
    for (const oid of job.plain ? cold : []) {
      const tree = readLoose(dir, oid);
      mkdirSync(dirname(objectPath(scratch, oid)), { recursive: true, mode: 0o700 });
      writeFileSync(objectPath(scratch, oid), deflateSync(withHeader("tree", tree)));
    }
    if (names.size > 0) {
      const pack = await writePack(dir, scratch, names);
      if (!pack) return false;
      confirm();
      made = await publish(dir, pack);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  confirm();
  for (const { path } of old) if (path !== made) rmSync(`${path}.idx`, { force: true });
  sweepPacks(dir);
  const work = pace();
  for (const oid of cold) {
    confirm();
    rmSync(objectPath(dir, oid), { force: true });
    if (work.due()) await work.rest();
  }
  return true;
}
