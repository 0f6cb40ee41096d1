import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt, errno } from "../disk/errors.ts";
import { FOLDER_MODE, withFile } from "../disk/files.ts";
import { inTemp } from "../disk/temp.ts";
import { LOCK, packPath } from "../layout.ts";

// A ticket is a folder that holds one token. Renaming it onto `lock` succeeds only while no other token is there.

const WAITING = ".wait";
/** A waiter that has not looked for this long is dead or paused, and is passed over. */
const ABSENT_MS = 250;

export function touch(path: string): void {
  const now = new Date();
  utimesSync(path, now, now);
}

export function discardTicket(ticket: string): void {
  attempt(() => rmSync(ticket, { recursive: true }));
}

export function drawTicket(packDir: string, token: string): string {
  const ticket = inTemp(packDir, token + WAITING, (path) => mkdirSync(path, FOLDER_MODE));
  try {
    withFile(join(ticket, token), "wx", () => {});
  } catch (error) {
    discardTicket(ticket);
    throw error;
  }
  return ticket;
}

/** About how many waiters came earlier. This only makes the lock fair; the rename makes it safe. */
export function waitersAhead(ticket: string): number {
  const folder = dirname(ticket);
  const earlier = readdirSync(folder).filter((name) => name.endsWith(WAITING) && name < basename(ticket));
  const present = (name: string) => {
    const seen = attempt(() => lstatSync(join(folder, name, name.slice(0, -WAITING.length))).mtimeMs);
    return seen !== null && Math.abs(Date.now() - seen) < ABSENT_MS;
  };
  return earlier.some(present) ? earlier.length : 0;
}

/** Takes the lock if it is free. */
export function redeem(packDir: string, ticket: string): boolean {
  const lock = packPath(packDir, LOCK);
  try {
    renameSync(ticket, lock);
    return true;
  } catch (error) {
    const code = errno(error);
    if (code === "ENOTEMPTY" || code === "EEXIST") return false;
    if (process.platform !== "win32" || code !== "EPERM") throw error;
    // Windows does not rename over a folder, even an empty one.
    if (existsSync(lock)) attempt(() => rmdirSync(lock));
    return false;
  }
}
