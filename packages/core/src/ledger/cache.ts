import type { Context } from "./context.ts";
import { readSealed, seal } from "./stamp.ts";

/** A file that only saves work. One that is missing, damaged or of another `kind` reads as null. */
export interface Cache<Value> {
  read(ctx: Context): Promise<Value | null>;
  /** Does nothing where the pack cannot be written. */
  save(ctx: Context, value: Value): Promise<void>;
  drop(ctx: Context): Promise<void>;
}

/** Change `kind` whenever the value's shape or meaning does. */
export function cacheAt<Value>(path: string, kind: string): Cache<Value> {
  const text = ({ store }: Context) => store.readFile(path).catch(() => null);
  return {
    read: async (ctx) => readSealed((await text(ctx)) ?? "", kind) as Value | null,
    save: (ctx, value) => ctx.store.writeView(path, seal(value, kind)),
    drop: async (ctx) => void ((await text(ctx)) && (await ctx.store.writeView(path, ""))),
  };
}
