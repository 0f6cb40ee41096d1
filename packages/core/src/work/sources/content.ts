import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Context } from "../../ledger/context.ts";
import type { FileDigest } from "../../model/ports/workspace.ts";

/** A larger file is judged by its hash alone. */
export const MAX_READ_BYTES: number = 16 << 20;

export const hashOf = (content: Uint8Array | string): string =>
  bytesToHex(sha256(typeof content === "string" ? new TextEncoder().encode(content) : content));

/** The very bytes that `digest` describes. Null if they are too many, cannot be read, or have changed since. */
export async function bytesOf(ctx: Context, path: string, digest: FileDigest): Promise<Uint8Array | null> {
  if (digest.size > MAX_READ_BYTES) return null;
  const bytes = new Uint8Array(digest.size);
  let length = 0;
  try {
    for await (const chunk of (await ctx.workspace.files.read(path)) ?? []) {
      bytes.set(chunk, length);
      length += chunk.length;
    }
  } catch {
    return null;
  }
  return hashOf(bytes) === digest.hash ? bytes : null;
}

/** The hash that the same text would have with CRLF. */
export function hashWithCrlf(bytes: Uint8Array): string {
  const wide = new Uint8Array(bytes.length * 2);
  let length = 0;
  bytes.forEach((byte, at) => {
    if (byte === 10 && bytes[at - 1] !== 13) wide[length++] = 13;
    wide[length++] = byte;
  });
  return hashOf(wide.subarray(0, length));
}
