import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";

export const CHUNK_BYTES: number = 1 << 20;

export interface OpenFile {
  fd: number;
  size: number;
}

/** Opens a regular file, or gives null for anything else. It follows no link at the path's end and waits for no pipe. */
export function openRegular(path: string | Buffer): OpenFile | null {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  let file: OpenFile | null = null;
  try {
    const stats = fstatSync(fd);
    if (stats.isFile()) file = { fd, size: stats.size };
    return file;
  } finally {
    if (!file) closeSync(fd);
  }
}

/** The bytes that the file had when it was opened, in pieces. Closes it at the end. */
export function* chunksOf({ fd, size }: OpenFile): Generator<Buffer> {
  try {
    for (let left = size; left > 0; ) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const length = readSync(fd, chunk, 0, chunk.length, null);
      if (length === 0) return;
      left -= length;
      yield length === chunk.length ? chunk : chunk.subarray(0, length);
    }
  } finally {
    closeSync(fd);
  }
}

/** Git's rule: a zero byte near the start. */
export const looksBinary = (start: Buffer): boolean => start.subarray(0, 8000).includes(0);
