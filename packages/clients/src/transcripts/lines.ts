import { isObject, tryJson } from "@agentpack/core/internal";
import type { Fields } from "../happenings/fields.ts";
import type { Position, Span } from "./cursor.ts";
import type { Source } from "./source.ts";

/** Longer lines hold images or whole files. */
export const MAX_LINE: number = 8 << 20;
const CHUNK = 1 << 18;
const NEWLINE = 10;

/** Undefined unless the line is a JSON object. */
export function parseLine(line: string): Fields | undefined {
  const value = tryJson(line.trim());
  return isObject(value) ? value : undefined;
}

/** The bytes from `offset` on, as many as it takes to hold a line's end, or to show that the line is too long. */
function stretchAt(source: Source, offset: number): Buffer {
  for (let length = CHUNK; ; length = Math.min(length * 4, MAX_LINE)) {
    const bytes = source.bytes(offset, offset + length);
    if (bytes.length < length || length === MAX_LINE || bytes.includes(NEWLINE)) return bytes;
  }
}

/**
 * Gives `take` each line that is not blank, and moves the position past it. A line that is too long, or is no JSON
 * object, is given as undefined. Returns true if it stopped because `enough` said so, and false at the file's end.
 */
export function readLines(
  source: Source,
  position: Position,
  take: (line: Fields | undefined, span: Span) => void,
  enough: () => boolean,
): boolean {
  while (position.offset < source.size) {
    if (enough()) return true;
    const base = position.offset;
    const bytes = stretchAt(source, base);
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      const line = position.skipping ? "" : bytes.toString("utf8", start, end);
      if (/\S/.test(line)) take(parseLine(line), [base + start, base + end]);
      start = end + 1;
      position.offset = base + start;
      position.skipping = false;
      if (enough()) break;
    }
    if (start > 0) continue;
    const span: Span = [base, base + bytes.length];
    if (bytes.length === MAX_LINE || position.skipping) {
      if (!position.skipping) take(undefined, span);
      position.skipping = true;
      if (bytes.length === 0) break;
    } else {
      // The last line has no break yet. Unless it is whole, the client is still writing it.
      const last = parseLine(bytes.toString());
      if (!last) break;
      take(last, span);
    }
    position.offset = span[1];
  }
  return false;
}
