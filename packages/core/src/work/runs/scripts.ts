import type { Family } from "@agentpack/checks";
import { readCommand } from "@agentpack/checks/lines";
import type { Context } from "../../ledger/context.ts";
import type { Part } from "../../model/events/evidence.ts";
import { commandLine } from "../evidence/command.ts";
import { packageScripts } from "../evidence/package-scripts.ts";
import { readText } from "../evidence/read-text.ts";

const MAX_DEPTH = 4;
const PACKAGE_SCRIPT = /^(?:(?:npm|pnpm|yarn)(?: run)?|bun run) (\S+)$/;
/** With one of these, the scripts are those of other packages, or of another file. */
const ELSEWHERE = /^(?:-r|-w|-ws|-F|-f|--file|--recursive|--filter|--workspaces?|workspaces?|foreach)(?:=|$)/;

/** A script's own text, and the folder in which it runs. */
interface Script {
  text: string;
  dir: string;
}

const inFolder = (dir: string, name: string): string => (dir === "." ? name : `${dir}/${name}`);

async function packageScript(ctx: Context, dir: string, name: string): Promise<Script | null> {
  const found = await packageScripts(ctx, dir);
  const text = found?.scripts[name];
  return found && typeof text === "string" ? { text, dir: found.dir } : null;
}

/** A rule's prerequisites and recipe as one line. Variables are left to make, so a recipe with any is not followed. */
async function makeRule(ctx: Context, dir: string, target: string): Promise<Script | null> {
  const lines = (await readText(ctx, inFolder(dir, "Makefile")))?.replace(/\\\r?\n/g, " ").split(/\r?\n/) ?? [];
  const at = lines.findIndex((line) => line.split(/ *:(?!=)/)[0] === target && line !== target);
  if (at < 0) return null;
  const end = lines.findIndex((line, i) => i > at && !/^(?:\t|#|$)/.test(line));
  const recipe = lines.slice(at + 1, end < 0 ? undefined : end).filter((line) => /^\t\s*[^#\s]/.test(line));
  const needs = lines[at]?.replace(/^[^:]*:+|#.*/g, "").trim();
  const steps = [...(needs ? [`make ${needs}`] : []), ...recipe.map((line) => line.replace(/^[\s@+-]+/, ""))];
  const text = steps.map((step) => (steps.length > 1 && /\bcd /.test(step) ? `(${step})` : step)).join(" && ");
  return text && !text.includes("$") ? { text, dir } : null;
}

async function scriptOf(ctx: Context, { runner, args = [], dir }: Part): Promise<Script | null> {
  if (args.some((arg) => ELSEWHERE.test(arg))) return null;
  const name = PACKAGE_SCRIPT.exec(runner)?.[1];
  if (name) return packageScript(ctx, dir, name);
  return runner.startsWith("make ") && !args.some((arg) => arg.includes("="))
    ? makeRule(ctx, dir, runner.slice(5))
    : null;
}

/** What a check comes down to, and the text of each script on the way. A check that is no script is its own part. */
export async function resolve(
  ctx: Context,
  family: Family,
  call: Part,
  depth = 0,
): Promise<{ parts: Part[]; scripts: string[] }> {
  const script = depth < MAX_DEPTH ? await scriptOf(ctx, call) : null;
  if (!script) return { parts: [call], scripts: [] };
  // Arguments that choose no tests may as well be the package manager's own.
  const passedOn = call.narrowed || call.filtered ? ` ${commandLine(call.args ?? [], ctx.redact)}` : "";
  const options = { dir: script.dir, root: ctx.workspace.root, families: ctx.config.evidence.families };
  const { checks } = readCommand(script.text + passedOn, options);
  const found = { parts: [] as Part[], scripts: [script.text] };
  for (const { runner, args, dir, narrowed, filtered, family: its } of checks) {
    if (dir === null || (its !== family && its !== "other")) continue;
    const unread = its === "other" && call;
    const part = {
      runner,
      args,
      dir,
      narrowed: unread ? call.narrowed : narrowed,
      filtered: filtered || call.filtered,
    };
    const inner = await resolve(ctx, family, part, depth + 1);
    found.parts.push(...inner.parts);
    found.scripts.push(...inner.scripts);
  }
  return found.parts.length > 0 ? found : { ...found, parts: [call] };
}

/** The project's own `test` script, which says what all of its tests are. */
export async function suiteOf(ctx: Context, dir: string): Promise<Part[] | null> {
  for (const runner of ["npm test", "make test"]) {
    const { parts, scripts } = await resolve(ctx, "test", { runner, dir });
    if (scripts.length > 0) return parts;
  }
  return null;
}
