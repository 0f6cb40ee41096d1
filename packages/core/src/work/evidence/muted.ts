import type { Check } from "@agentpack/checks/lines";
import type { Context } from "../../ledger/context.ts";
import { readText } from "./read-text.ts";

/** The settings with which a runner fails without its mark, or lets other jobs print after it. */
const MUTING: Record<string, [files: string[], setting: RegExp]> = {
  make: [["Makefile", "GNUmakefile", "makefile"], /MAKEFLAGS\b.*[\s=](?:-[a-z]{0,3}[jk]|--jobs|--keep-going)/],
  just: [["justfile", "Justfile", ".justfile"], /no-exit-message|\bparallel\b|^(?:import|mod)\??\s/m],
  pnpm: [[".npmrc", "pnpm-workspace.yaml"], /^\s*(?:loglevel|reporter)\s*[=:]\s*["']?(?:silent|ndjson)/m],
  bun: [["bunfig.toml"], /\bsilent\s*=\s*true/],
};

/** Whether a file in the check's folder, or one above it, has such a setting. */
export async function isMuted(ctx: Context, { runner, dir }: Check): Promise<boolean> {
  const [files, setting] = MUTING[runner.split(" ")[0] ?? ""] ?? [];
  if (!files || !setting) return false;
  const names = dir === null || dir === "." ? [] : dir.split("/");
  const folders = ["", ...names.map((_, at) => `${names.slice(0, at + 1).join("/")}/`)];
  const texts = await Promise.all(folders.flatMap((folder) => files.map((file) => readText(ctx, folder + file))));
  return texts.some((text) => setting.test(text ?? ""));
}
