import type { Stats } from "node:fs";
import { checksum } from "../disk/checksum.ts";
import { readAt } from "../disk/files.ts";
import { BLOCK_BYTES, ledgerCodec } from "./lines.ts";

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
}

const FIELDS = ["offset", "lines", "sum", "recent", "changed", "pending"] as const;
const RECENT_BYTES = 4096;

export function beginning(): Position {
  const empty = checksum(new Uint8Array());
  return { offset: 0, lines: 0, sum: empty, recent: empty, changed: 0, pending: 0 };
}

export const formatCursor = (position: Position): string =>
  FIELDS.map((field) => position[field].toString(36)).join(".");

export function parseCursor(cursor: string | undefined): Position | null {
  if (!cursor || !/^[0-9a-z]{1,10}(\.[0-9a-z]{1,10}){5}$/.test(cursor)) return null;
  const parts = cursor.split(".");
  const position = beginning();
  for (const [index, field] of FIELDS.entries()) position[field] = Number.parseInt(parts[index] ?? "", 36);
  return position;
}

export const markOf = (id: string): number => checksum(Buffer.from(id)) + 1;

export const changeTime = (stat: Stats): number => Math.floor(stat.ctimeMs * 1000) % 2 ** 32;

export const bytesBefore = (fd: number, offset: number): Buffer =>
  readAt(fd, Math.max(0, offset - RECENT_BYTES), Math.min(offset, RECENT_BYTES));

export const slide = (recent: Buffer, bytes: Buffer): Buffer =>
  Buffer.concat([recent, bytes.subarray(-RECENT_BYTES)]).subarray(-RECENT_BYTES);

function wholeSum(fd: number, end: number): number {
  let { sum } = beginning();
  for (let at = 0; at < end; at += BLOCK_BYTES) sum = checksum(readAt(fd, at, Math.min(BLOCK_BYTES, end - at)), sum);
  return sum;
}

/** Whether the ledger has only been appended to since `position`. */
export function stillFits(fd: number, stat: Stats, position: Position, recent: Buffer): boolean {
  const { offset } = position;
  if (offset === 0) return true;
  if (offset > stat.size || checksum(recent) !== position.recent) return false;
  // Touched without growing: an edit of the same length, or a copy. Only the whole file can tell which.
  if (offset === stat.size) return changeTime(stat) === position.changed || wholeSum(fd, offset) === position.sum;
  // A line that had no newline must have gained nothing else.
  const { newline } = ledgerCodec(fd);
  return recent.subarray(-newline.length).equals(newline) || readAt(fd, offset, newline.length).equals(newline);
}
