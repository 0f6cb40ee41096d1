import type { Check } from "@agentpack/checks/lines";
import type { Context } from "../../ledger/context.ts";
import { readText } from "./read-text.ts";

/** Where a runner takes settings from, and those with which its mark cannot be counted on. */
interface Muting {
  /** In the check's folder, or one above it in the worktree. */
  files: string[];
  /** Above the worktree, or among the user's own settings. */
  outer: string[];
  /** A variable that names one more file. */
  named?: RegExp;
  /** Matches a file's text, or a variable as `name=value`. */
  setting: RegExp;
}

const JUSTFILES = ["justfile", "Justfile", ".justfile"];
const PNPM = [".npmrc", "pnpm-workspace.yaml"];

const MUTING: Record<string, Muting> = {
  make: {
    files: ["Makefile", "GNUmakefile", "makefile"],
    outer: [],
    setting: /MAKEFLAGS\b(?:.*\s-|\W*=\s*-?)(?:[a-zA-Z]{0,3}[jk]|-jobs|-keep-going)|^MAKEFILES=./m,
  },
  just: {
    files: JUSTFILES,
    outer: JUSTFILES,
    setting: /no-exit-message|\[.*\bparallel\b|^(?:import|mod)\??\s|^JUST_(?:QUIET|JUSTFILE)=./m,
  },
  pnpm: {
    files: PNPM,
    outer: [...PNPM, "pnpm/rc", "pnpm/config.yaml", "pnpm/config/rc", "pnpm/config/config.yaml"],
    named: /^p?npm_config_(?:user|global)config$/i,
    setting: /^\s*(?:p?npm_config_)?(?:(?:loglevel|reporter)\s*[=:]\s*["']?(?:silent|ndjson)|silent\s*[=:]\s*true)/im,
  },
  bun: { files: ["bunfig.toml"], outer: [".bunfig.toml"], setting: /\bsilent\s*=\s*true|^BUN_OPTIONS=.*--silent/m },
  go: { files: [], outer: ["go/env"], named: /^GOENV$/, setting: /^GOFLAGS=.*-json/m },
};

const MAX_INCLUDES = 50;

/** The Makefiles' texts, with all that they include. Null if only make can tell which files those are. */
async function withIncluded(ctx: Context, folder: string, texts: string[]): Promise<string[] | null> {
  const [all, seen] = [[...texts], new Set<string>()];
  for (const text of all) {
    const lines = text.replace(/\\\r?\n/g, " ").matchAll(/^ *[-s]?include[ \t]+([^#\r\n]*)/gm);
    for (const name of [...lines].flatMap(([, names = ""]) => names.match(/\S+/g) ?? [])) {
      if (/^[/~]|[$*?[\\:]/.test(name) || seen.size > MAX_INCLUDES) return null;
      const steps: string[] = [];
      for (const step of (folder + name).split("/")) {
        if (step === ".." && !steps.pop()) return null;
        if (!/^\.{0,2}$/.test(step)) steps.push(step);
      }
      const path = steps.join("/");
      if (!seen.has(path)) all.push((await readText(ctx, path)) ?? "");
      seen.add(path);
    }
  }
  return all;
}

/** Whether a setting lets the check's runner fail without its mark, or lets other jobs print after it. */
export async function isMuted(ctx: Context, { runner, dir }: Check): Promise<boolean> {
  const [program = ""] = runner.split(" ");
  const muting = MUTING[program];
  if (!muting) return false;
  const { files, outer, named, setting } = muting;
  const variables = Object.entries(ctx.workspace.runner.environment());
  const more = variables.flatMap(([name, value]) => (value && named?.test(name) ? value : []));
  const texts = [
    ...variables.map(([name, value]) => `${name}=${value?.replace(/\s/g, " ") ?? ""}`),
    ...(ctx.workspace.runner.outerSettings?.([...outer, ...more]) ?? []),
  ];
  const names = dir === null || dir === "." ? [] : dir.split("/");
  for (const folder of ["", ...names.map((_, at) => `${names.slice(0, at + 1).join("/")}/`)]) {
    const own = (await Promise.all(files.map((file) => readText(ctx, folder + file)))).filter((text) => text !== null);
    const all = program === "make" ? await withIncluded(ctx, folder, own) : own;
    if (!all) return true;
    texts.push(...all);
  }
  return texts.some((text) => setting.test(text));
}
