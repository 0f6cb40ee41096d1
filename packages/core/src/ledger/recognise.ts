import { cacheAt } from "./cache.ts";
import type { Context } from "./context.ts";
import { quickSum, readStamped, type Stamped, splitStamped } from "./stamp.ts";

/** In characters. Below it, reading one more file would cost more than it saves. */
const LARGE = 30_000;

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
