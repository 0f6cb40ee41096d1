import { statSync } from "node:fs";
import { Decompress } from "fzstd";
import { type Source, sourceOf, withFile } from "./source.ts";

const MAX_UNPACKED = 1 << 30;
/** Enough to tell whose chat it is. */
const HEAD = 1 << 18;
const STEP = 1 << 12;

/** What comes before any damage is kept, as it is of a plain transcript that was cut short. */
function unpack(packed: Source, most: number): Source {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Decompress((piece) => {
    size += piece.length;
    pieces.push(piece.slice());
  });
  try {
    for (let at = 0; at < packed.size && size < most; at += STEP)
      stream.push(packed.bytes(at, at + STEP), at + STEP >= packed.size);
  } catch (error) {
    if (error instanceof Error && "syscall" in error) throw error;
  }
  return sourceOf(Buffer.concat(pieces));
}

/** A transcript is read a page at a time, and must not be unpacked for each. */
let latest: { key: string; source: Source } | undefined;

/** The content of a zstd file, or with `headOnly` its beginning. Undefined if it cannot be read. */
export function unpacked(file: string, headOnly: boolean): Source | undefined {
  return withFile(file, (packed) => {
    const key = JSON.stringify([file, packed.size, statSync(file).mtimeMs, headOnly]);
    if (latest?.key !== key) latest = { key, source: unpack(packed, headOnly ? HEAD : MAX_UNPACKED) };
    return latest.source;
  });
}
