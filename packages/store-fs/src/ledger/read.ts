import { closeSync, fstatSync, openSync } from "node:fs";
import type { LedgerEvent, LedgerPage } from "@agentpack/core";
import { checksum } from "../disk/checksum.ts";
import { unlessMissing } from "../disk/errors.ts";
import { packPath } from "../layout.ts";
import { othersMayBeWriting } from "../lock/lock.ts";
import {
  beginning,
  bytesBefore,
  changeTime,
  formatCursor,
  identity,
  markOf,
  type Position,
  parseCursor,
  recentSum,
  slide,
  stillFits,
} from "./cursor.ts";
import { blocks, linesIn, NEWLINE, parseLine, refuseUtf16 } from "./lines.ts";

interface Reading extends Omit<LedgerPage, "cursor"> {
  file: string;
  position: Position;
  /** The last bytes that were read. The file may no longer hold them, if a write was rolled back meanwhile. */
  recent: Buffer;
  pending: LedgerEvent[];
  limit: number;
}

/** How often a reader goes back for what was appended while it read. */
const CATCH_UPS = 50;

function take(reading: Reading, parsed: ReturnType<typeof parseLine>): void {
  if (typeof parsed === "string") {
    reading.damaged.push({ file: reading.file, line: reading.position.lines + 1, problem: parsed });
  } else if (parsed) reading.events.push(parsed);
}

function advance(reading: Reading, bytes: Buffer): void {
  const { position } = reading;
  reading.recent = slide(reading.recent, bytes);
  position.offset += bytes.length;
  position.sum = checksum(bytes, position.sum);
}

/** Takes the whole lines up to `size` or the block that meets the limit, and returns what follows the last newline. */
function takeLines(reading: Reading, fd: number, size: number): Buffer | null {
  for (const block of blocks(fd, reading.position.offset, size)) {
    if (block.at(-1) !== NEWLINE) return block;
    for (const line of linesIn(block)) {
      take(reading, parseLine(line, reading.position.lines + 1));
      reading.position.lines++;
    }
    advance(reading, block);
    reading.more = reading.events.length >= reading.limit && reading.position.offset < size;
    if (reading.more) break;
  }
  return null;
}

function readOpen(packDir: string, fd: number, reading: Reading, pending: () => LedgerEvent[]): void {
  refuseUtf16(fd, reading.file);
  let stat = fstatSync(fd);
  const recent = bytesBefore(fd, reading.position.offset);
  if (stillFits(fd, stat, reading.position, recent)) {
    reading.recent = recent;
  } else {
    reading.position = beginning();
    reading.fromStart = true;
  }
  for (let round = 0; round < CATCH_UPS; round++) {
    reading.position.changed = changeTime(stat);
    reading.position.file = identity(stat);
    const tail = takeLines(reading, fd, stat.size);
    if (reading.more) break;
    const busy = tail !== null && othersMayBeWriting(packDir);
    reading.pending = pending();
    // The size is checked last. If it held, no write ended between the looks above, so they agree with each other.
    const { size } = stat;
    stat = fstatSync(fd);
    if (stat.size !== size) continue;
    if (tail) {
      const parsed = parseLine(tail, reading.position.lines + 1);
      const unfinished = typeof parsed === "string" && (busy || reading.pending.length > 0);
      if (unfinished) break;
      take(reading, parsed);
      advance(reading, tail);
    }
    break;
  }
  reading.position.recent = recentSum(reading.recent);
}

/** A ledger's events after `cursor`, followed by those that are committed but not in the file yet. */
export function readLedger(
  packDir: string,
  path: string,
  cursor: string | undefined,
  pending: () => LedgerEvent[],
  limit = Number.POSITIVE_INFINITY,
): LedgerPage {
  const file = packPath(packDir, path);
  const given = parseCursor(cursor);
  const position = given ? { ...given } : beginning();
  // A change that is pending now is in the file by the time that it stops being pending.
  const reading: Reading = {
    file,
    position,
    recent: Buffer.alloc(0),
    events: [],
    damaged: [],
    fromStart: !given,
    pending: pending(),
    // Only the rest of the file can tell what became of a pending change that the caller has seen.
    limit: given?.pending ? Number.POSITIVE_INFINITY : limit,
  };
  const fd = unlessMissing(() => openSync(file, "r"));
  if (fd === null) {
    reading.fromStart ||= position.offset > 0;
    reading.position = beginning();
  } else {
    try {
      readOpen(packDir, fd, reading, pending);
    } finally {
      closeSync(fd);
    }
  }

  const { events, damaged, fromStart } = reading;
  if (reading.more) return { events, damaged, fromStart, more: true, cursor: formatCursor(reading.position) };
  const waiting = notAmong(events, reading.pending);
  for (const event of waiting) events.push(event);
  if (!fromStart && given?.pending) {
    // A pending change that the caller has seen was rolled back or redacted, so what it built from that page is wrong.
    const rolledBack = !events.some(({ id }) => markOf(id) === given.pending);
    const redacted = given.file !== reading.position.file && JSON.stringify(events).includes("[REDACTED]");
    if (rolledBack || redacted) return readLedger(packDir, path, undefined, pending);
  }
  const last = waiting.at(-1);
  const next = { ...reading.position, pending: last ? markOf(last.id) : 0 };
  return { events, damaged, fromStart, cursor: formatCursor(next) };
}

/** The `candidates` whose ids are not in `events`. */
export function notAmong(events: LedgerEvent[], candidates: LedgerEvent[]): LedgerEvent[] {
  if (candidates.length === 0) return [];
  const ids = new Set(events.map(({ id }) => id));
  return candidates.filter(({ id }) => !ids.has(id));
}
