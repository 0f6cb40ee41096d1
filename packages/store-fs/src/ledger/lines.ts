import { eventProblem, type LedgerEvent } from "@agentpack/core";
import { type Codec, codecForLedger } from "../disk/encoding.ts";
import { readAt } from "../disk/files.ts";
import { fromOlderLine, isOlderLine } from "./older-line.ts";

export const BLOCK_BYTES = 256 * 1024;

export const ledgerCodec = (fd: number): Codec => codecForLedger((length) => readAt(fd, 0, length));

/** The offset just past the first newline at or after `from`, or -1. `bytes` must begin on a code unit. */
export function lineEnd(bytes: Buffer, from: number, { newline }: Codec): number {
  if (newline.length === 1) return bytes.indexOf(10, from) + 1 || -1;
  let at = bytes.indexOf(newline, from);
  while (at > 0 && at % 2 !== 0) at = bytes.indexOf(newline, at + 1);
  return at < 0 ? -1 : at + 2;
}

/** The offset just past the last newline that ends at or before `end`, or 0. */
export function lineStart(bytes: Buffer, end: number, { newline }: Codec): number {
  for (let from = end - newline.length; from >= 0; ) {
    const at = bytes.lastIndexOf(newline, from);
    if (at < 0) break;
    if (at % newline.length === 0) return at + newline.length;
    from = at - 1;
  }
  return 0;
}

/** The bytes from `start` to `end` in blocks of whole lines. A last line without its newline comes alone. */
export function* blocks(fd: number, start: number, end: number, codec: Codec): Generator<Buffer> {
  for (let at = start, length = BLOCK_BYTES; at < end; ) {
    const bytes = readAt(fd, at, Math.min(length, end - at));
    const whole = lineStart(bytes, bytes.length, codec);
    if (whole > 0) {
      yield bytes.subarray(0, whole);
      at += whole;
      length = BLOCK_BYTES;
    } else if (bytes.length === length) {
      length *= 2;
    } else {
      yield bytes;
      return;
    }
  }
}

/** An event, what is wrong with the line, or null for a blank line. */
export function parseLine(line: string, number: number): LedgerEvent | string | null {
  // Also drops a BOM and a carriage return.
  const text = line.trim();
  if (!text) return null;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return text.startsWith("{") && !text.endsWith("}") ? "it is cut short" : "it is not valid JSON";
  }
  if (isOlderLine(value)) return fromOlderLine(value, number);
  return eventProblem(value) ?? (value as LedgerEvent);
}
