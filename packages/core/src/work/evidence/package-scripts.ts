import * as v from "valibot";
import { decodeText } from "../../base/text/decode.ts";
import type { Context } from "../../ledger/context.ts";
import { bytesOf } from "../sources/content.ts";

const manifest = v.object({ scripts: v.record(v.string(), v.fallback(v.optional(v.string()), undefined)) });

export interface PackageScripts {
  /** The package's folder. */
  dir: string;
  scripts: Record<string, string | undefined>;
}

/** The scripts of the nearest package at or above `dir`. Null if there is none, or its file cannot be read. */
export async function packageScripts(ctx: Context, dir: string): Promise<PackageScripts | null> {
  const path = dir === "." ? "package.json" : `${dir}/package.json`;
  const [digest] = await ctx.workspace.files.digest([path]);
  if (!digest) return dir === "." ? null : packageScripts(ctx, dir.replace(/\/?[^/]*$/, "") || ".");
  try {
    const text = decodeText((await bytesOf(ctx, path, digest)) ?? new Uint8Array());
    return { dir, scripts: v.parse(manifest, JSON.parse(text)).scripts };
  } catch {
    return null;
  }
}
