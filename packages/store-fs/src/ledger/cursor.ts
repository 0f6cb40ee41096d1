import type { Stats } from "node:fs";
import { checksum } from "../disk/checksum.ts";
import { readAt } from "../disk/files.ts";
import { BLOCK_BYTES, NEWLINE } from "./lines.ts";

/** How far a ledger was read, and enough to tell whether it is still the same ledger. */
export interface Position {
  offset: number;
  /** Newlines before the offset. */
  lines: number;
  /** The checksum of all bytes before the offset. */
  sum: number;
  /** The checksum of the last few of them. */
  recent: number;
  /** The file's change time. It only decides how much to check, so a copy of the project keeps its cursors. */
  changed: number;
  /** The mark of the last event that came from a pending change, or 0. */
  pending: number;
  /** Which file it was. Like `changed`, it only decides how much to check. */
  file: number;
}

const FIELDS = ["offset", "lines", "sum", "recent", "changed", "pending", "file"] as const;
const RECENT_BYTES = 4096;

export function beginning(): Position {
  const empty = checksum(new Uint8Array());
  return { offset: 0, lines: 0, sum: empty, recent: empty, changed: 0, pending: 0, file: 0 };
}

export const formatCursor = (position: Position): string =>
  FIELDS.map((field) => position[field].toString(36)).join(".");

export function parseCursor(cursor: string | undefined): Position | null {
  if (!cursor || !/^[0-9a-z]{1,10}(\.[0-9a-z]{1,10}){5,6}$/.test(cursor)) return null;
  const parts = cursor.split(".");
  const position = beginning();
  for (const [index, field] of FIELDS.entries()) position[field] = Number.parseInt(parts[index] ?? "0", 36);
  return position;
}

export const markOf = (id: string): number => checksum(Buffer.from(id)) + 1;

export const changeTime = (stat: Stats): number => Math.floor(stat.ctimeMs * 1000) % 2 ** 32;

/** Inode numbers are used again, so the time of birth counts too, where the system has one of its own. */
export const identity = ({ ino, birthtimeMs, ctimeMs }: Stats): number =>
  checksum(Buffer.from(`${ino} ${birthtimeMs === ctimeMs ? "" : birthtimeMs}`));

export const bytesBefore = (fd: number, offset: number): Buffer =>
  readAt(fd, Math.max(0, offset - RECENT_BYTES), Math.min(offset, RECENT_BYTES));

export const slide = (recent: Buffer, bytes: Buffer): Buffer =>
  Buffer.concat([recent, bytes.subarray(-RECENT_BYTES)]).subarray(-RECENT_BYTES);

const SUMS_KEPT = 4;
let sums: { bytes: Buffer; sum: number }[] = [];

/** One command looks at the same few ledger ends many times, and comparing bytes is far quicker than summing them. */
export function recentSum(bytes: Buffer): number {
  const known = sums.find((entry) => entry.bytes.equals(bytes));
  if (known) return known.sum;
  const sum = checksum(bytes);
  sums = [{ bytes: Buffer.from(bytes), sum }, ...sums].slice(0, SUMS_KEPT);
  return sum;
}

function wholeSum(fd: number, end: number): number {
  let { sum } = beginning();
  for (let at = 0; at < end; at += BLOCK_BYTES) sum = checksum(readAt(fd, at, Math.min(BLOCK_BYTES, end - at)), sum);
  return sum;
}

/** Whether the ledger has only been appended to since `position`. */
export function stillFits(fd: number, stat: Stats, position: Position, recent: Buffer): boolean {
  const { offset } = position;
  const replaced = identity(stat) !== position.file;
  if (offset === 0) return true;
  if (offset > stat.size || recentSum(recent) !== position.recent) return false;
  // Replaced, or touched without growing: an edit of the same length, or a copy. Only the whole file can tell which.
  const inDoubt = replaced || (offset === stat.size && changeTime(stat) !== position.changed);
  if (inDoubt && wholeSum(fd, offset) !== position.sum) return false;
  if (offset === stat.size) return true;
  // A line that had no newline must have gained nothing else.
  return recent.at(-1) === NEWLINE || readAt(fd, offset, 1)[0] === NEWLINE;
}
