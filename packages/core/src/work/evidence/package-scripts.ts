import * as v from "valibot";
import { attempt } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { readText } from "./read-text.ts";

const manifest = v.object({ scripts: v.record(v.string(), v.fallback(v.optional(v.string()), undefined)) });

interface PackageScripts {
  /** The package's folder. */
  dir: string;
  scripts: Record<string, string | undefined>;
}

/** The scripts of the nearest package at or above `dir`. Null if there is none, or its file cannot be read. */
export async function packageScripts(ctx: Context, dir: string): Promise<PackageScripts | null> {
  const text = await readText(ctx, dir === "." ? "package.json" : `${dir}/package.json`);
  if (text === null) return dir === "." ? null : packageScripts(ctx, dir.replace(/\/?[^/]*$/, "") || ".");
  return attempt(() => ({ dir, scripts: v.parse(manifest, JSON.parse(text)).scripts }));
}
