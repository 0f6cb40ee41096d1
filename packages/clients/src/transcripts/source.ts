import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { decodeText } from "@agentpack/core";
import { encodingOf } from "@agentpack/core/internal";

/** A transcript as JSON Lines in UTF-8. */
export interface Source {
  size: number;
  bytes(start: number, end: number): Buffer;
}

export const sourceOf = (buffer: Buffer): Source => ({
  size: buffer.length,
  bytes: (start, end) => buffer.subarray(start, end),
});

/** For a file that can only be read whole. */
const MAX_WHOLE = 64 << 20;

/** Runs `use` on a regular file. Undefined if there is none, or it cannot be read. */
export function withFile<T>(file: string, use: (source: Source) => T): T | undefined {
  let descriptor: number | undefined;
  try {
    // Opening a named pipe would otherwise wait for a writer.
    const opened = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    descriptor = opened;
    const stats = fstatSync(opened);
    if (!stats.isFile()) return undefined;
    const bytes = (start: number, end: number) => {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(end, stats.size) - start));
      return buffer.subarray(0, readSync(opened, buffer, 0, buffer.length, start));
    };
    return use({ size: stats.size, bytes });
  } catch (error) {
    if (error instanceof Error && ("syscall" in error || file.includes("\0"))) return undefined;
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The file itself, unless it is a UTF-16 copy, or one JSON document that `split` can turn into lines. */
export function asLines(file: Source, split?: (document: string) => unknown[]): Source {
  const head = file.bytes(0, 64);
  const isDocument = split && /^\{\r?\n/.test(head.toString());
  if (file.size > MAX_WHOLE || (!isDocument && encodingOf(head) === "utf-8")) return file;
  const whole = decodeText(file.bytes(0, file.size));
  const lines = isDocument ? split(whole).map((line) => `${JSON.stringify(line)}\n`) : [whole];
  return sourceOf(Buffer.from(lines.join("")));
}
