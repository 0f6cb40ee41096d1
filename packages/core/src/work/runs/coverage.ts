import { isCode, isNamedAsTest, isTestFile } from "@agentpack/checks";
import { readCommand } from "@agentpack/checks/lines";
import type { Context } from "../../ledger/context.ts";
import { partCovers } from "../../model/checks.ts";
import type { Payload } from "../../model/events/all.ts";
import type { Coverage, Part } from "../../model/events/evidence.ts";
import { isWithin, pathMatcher, tidyPattern } from "../../model/scope.ts";
import { commandLine } from "../evidence/command.ts";
import { resolve, suiteOf } from "./scripts.ts";

const MAX_PATHS = 40;
const TASK_RUNNER = /^(?:npm|pnpm|yarn|bun run|turbo|nx|lerna|make|just|mise|task|rake|tox|nox)\b|\.sh$|\//;
const MAIN_SCRIPT = / (?:test|check)$/;

const languageOf = (path: string): string => path.slice(path.lastIndexOf(".")).replace(/^\.[cm]?[jt]sx?$/, ".js");

/** The tests in a folder: those that are named so, or else all code in its test folders. */
function testsIn(files: string[], dir: string): string[] {
  const all = files.filter((path) => isWithin(path, dir) && isTestFile(path) && isCode(path));
  return all.some(isNamedAsTest) ? all.filter(isNamedAsTest) : all;
}

/** Finds the files that a part names. One that names all the tests there are, as `pytest tests/` may, is not narrowed. */
async function locate(ctx: Context, part: Part, files: string[], isTest: boolean): Promise<Part> {
  if (!part.narrowed && !part.filtered) return part;
  const { root } = ctx.workspace;
  const pool = isTest ? testsIn(files, part.dir) : files.filter(isCode);
  const named = new Set<string>();
  const paths: string[] = [];
  const rest: string[] = [];
  for (const arg of part.args ?? []) {
    const typed = arg.replace(/::.*|:\d+$/, "");
    const path = tidyPattern(typed.startsWith(`${root}/`) ? typed.slice(root.length) : `${part.dir}/${typed}`);
    const isSetting = /^(?:-c|--config)$/.test(rest.at(-1) ?? "");
    const found = arg === "" || arg.startsWith("-") || isSetting ? [] : pool.filter(await pathMatcher([path]));
    if (found.length === 0) rest.push(arg);
    else paths.push(...(/[*?{]/.test(path) ? found : [path]));
    for (const file of found) named.add(file);
  }
  if (named.size === 0) return part;
  // Something else may narrow it further, such as a flag whose value was one of these paths.
  const line = `${part.runner} ${commandLine(rest, ctx.redact)}`;
  if (readCommand(line, { dir: part.dir, root, families: {} }).checks[0]?.narrowed !== false) return part;
  const languages = new Set([...named].map(languageOf));
  const all = pool.every((path) => named.has(path) || !languages.has(languageOf(path)));
  if (all && !part.filtered) return { ...part, narrowed: false };
  return paths.length > MAX_PATHS ? part : { ...part, paths };
}

/** What a check covered, as the project's scripts and `files` say at the time of the run. */
export async function coverageOf(
  ctx: Context,
  { family = "other", check, dir = "." }: Payload<"evidence">,
  files: string[],
  tools: string[],
): Promise<Coverage | undefined> {
  if (!check || family === "other") return undefined;
  const { runner, args, filtered, narrowed } = check;
  const isTest = family === "test";
  const located = (parts: Part[]) => Promise.all(parts.map((part) => locate(ctx, part, files, isTest)));
  const resolved = await resolve(ctx, family, { runner, args, dir, filtered, narrowed });
  const parts = await located(resolved.parts);
  const script = resolved.scripts.join("; ") || undefined;

  async function isWhole(): Promise<boolean> {
    if (filtered || !isTest) return !filtered;
    if (parts.every((part) => !part.narrowed && !part.filtered)) return true;
    const plainScript = script !== undefined && !narrowed;
    if (plainScript && MAIN_SCRIPT.test(runner)) return true;
    const suite = await suiteOf(ctx, dir);
    if (!suite) return plainScript;
    return (await located(suite)).every((needed) => parts.some((part) => partCovers(part, needed)));
  }

  const opaque = parts.some((part) => TASK_RUNNER.test(part.runner));
  const asTyped = script === undefined && !parts[0]?.paths && parts[0]?.narrowed === narrowed;
  return {
    whole: await isWhole(),
    script,
    parts: asTyped ? undefined : parts,
    tools: opaque && tools.length > 0 ? tools : undefined,
  };
}
