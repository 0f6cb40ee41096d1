import { createHash, randomBytes } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Place } from "@agentpack/core";
import { errno, isMissing } from "../errno.ts";

/** An empty file whose name says which process is doing what with the snapshot store. */
export interface Mark {
  path: string;
  pid: number;
  /** The snapshot of a `pin`. */
  subject: string;
}

type Kind = "use" | "gc" | "pin";

const MINUTE = 60_000;
/** How long a mark outlasts its last sign of life: while its process id is in use, and where that cannot be probed. */
const PATIENCE: Record<Kind, [number, number]> = {
  use: [10 * MINUTE, MINUTE],
  gc: [10 * MINUTE, MINUTE],
  pin: [60 * MINUTE, 60 * MINUTE],
};

const marksDir = (place: Place) => join(place.packDir, "shadow.git", "leases");

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

let ownScope: string | undefined;

/** A process id means the same process only within one boot of one machine, and one namespace. */
function scope(): string {
  ownScope ??= createHash("sha1")
    .update(orEmpty(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8")) || hostname())
    .update(orEmpty(() => readlinkSync("/proc/self/ns/pid")))
    .digest("hex")
    .slice(0, 12);
  return ownScope;
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errno(error) === "ESRCH";
  }
  // A `/proc` that was mounted for another namespace describes other processes.
  if (orEmpty(() => readlinkSync("/proc/self")) !== String(process.pid)) return false;
  return /\) [ZX] [^)]*$/.test(orEmpty(() => readFileSync(`/proc/${pid}/stat`, "utf8")));
}

export function addMark(place: Place, kind: Kind, subject = ""): string {
  const path = join(marksDir(place), [kind, process.pid, scope(), randomBytes(6).toString("hex"), subject].join("_"));
  mkdirSync(marksDir(place), { recursive: true, mode: 0o700 });
  writeFileSync(path, "", { mode: 0o600, flag: "wx" });
  return path;
}

export function removeMark(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // It then ends with its process, or by age.
  }
}

/** The marks of processes that may be alive. The others are removed, which tells one that was only paused. */
export function liveMarks(place: Place, kind: Kind): Mark[] {
  let names: string[];
  try {
    names = readdirSync(marksDir(place));
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
  return names.flatMap((name) => {
    const [itsKind, id, itsScope, , subject = ""] = name.split("_");
    const [path, pid] = [join(marksDir(place), name), Number(id)];
    const stats = itsKind === kind && pid > 0 && lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    const near = itsScope === scope();
    const gone = Date.now() - stats.mtimeMs > PATIENCE[kind][near ? 0 : 1] || (near && hasEnded(pid));
    if (gone) removeMark(path);
    return gone ? [] : [{ path, pid, subject }];
  });
}
