import { cacheAt } from "./cache.ts";
import type { Context } from "./context.ts";
import { readStamped, type Stamped, splitStamped } from "./stamp.ts";

/** In characters. Below it, reading one more file would cost more than it saves. */
const LARGE = 30_000;

/** As wide as `checksum`, in a fraction of the steps: it takes four bytes at a time, and needs no `JSON.stringify`. */
function quickSum(text: string): string {
  const bytes = new TextEncoder().encode(`${text}\0\0\0`);
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  const { imul } = Math;
  let a = 1;
  let b = 2;
  for (let i = 0, end = words.length; i < end; i++) {
    a = imul(a ^ (words[i] as number), -0x61c8864f);
    b = imul(b ^ a, -0x7a143595);
    a ^= a >>> 15;
    b ^= b >>> 13;
  }
  return JSON.stringify([bytes.length, a, b]);
}

/** Like `readStamped`. A large text that passed once is known again by a quicker sum, which the cache keeps. */
export async function recogniseView(ctx: Context, file: string, text: string): Promise<Stamped | null> {
  if (text.length < LARGE) return readStamped(text);
  const memo = cacheAt<string>(`cache/views/${file.replaceAll("/", "-")}`, "view 1");
  const sum = quickSum(text);
  if ((await memo.read(ctx)) === sum) return splitStamped(text);
  const ours = readStamped(text);
  if (ours) await memo.save(ctx, sum);
  return ours;
}
