import { isUtf8 } from "node:buffer";
import { AgentpackError, decodeText, eventProblem, type LedgerEvent } from "@agentpack/core";
import { readAt } from "../disk/files.ts";
import { fromOlderLine, isOlderLine } from "./older-line.ts";

export const BLOCK_BYTES = 256 * 1024;

export const NEWLINE = 10;

/** A ledger is UTF-8. A line that was added to one which an editor saved as UTF-16 would spoil both. */
export function refuseUtf16(fd: number, file: string): void {
  const head = readAt(fd, 0, 6);
  if (isUtf8(head) || decodeText(head) !== '{"') return;
  const hint = "Save it as UTF-8, or convert it: iconv -f utf-16 -t utf-8";
  throw new AgentpackError("invalid-json", `${file} was saved as UTF-16, and a ledger must be UTF-8.`, hint);
}

/** The lines in `bytes`, each with its newline if it has one. */
export function* linesIn(bytes: Buffer): Generator<Buffer> {
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    yield bytes.subarray(start, end);
  }
}

/** The bytes from `start` to `end` in blocks of whole lines. A last line without its newline comes alone. */
export function* blocks(fd: number, start: number, end: number): Generator<Buffer> {
  for (let at = start, length = BLOCK_BYTES; at < end; ) {
    const bytes = readAt(fd, at, Math.min(length, end - at));
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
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
export function parseLine(line: Buffer, number: number): LedgerEvent | string | null {
  // Also drops a BOM and a carriage return.
  const text = line.toString().trim();
  if (!text) return null;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return text.startsWith("{") && !text.endsWith("}") ? "it is cut short" : "it is not valid JSON";
  }
  if (text.includes("\uFFFD") && !isUtf8(line)) return "it is not valid UTF-8";
  if (isOlderLine(value)) return fromOlderLine(value, number);
  return eventProblem(value) ?? (value as LedgerEvent);
}
