import type { Family } from "../families.ts";
import { among } from "./flags.ts";
import { programName } from "./paths.ts";
import { configuredFamily } from "./patterns.ts";
import { anyOf, type Run } from "./run.ts";
import { readScriptName } from "./script-names.ts";
import { scriptTraits, taskRuns } from "./task-runs.ts";
import { toolRun } from "./tool-run.ts";
import { ARGUMENT_VARIABLES } from "./tools/all.ts";
import type { Invocation } from "./wrappers.ts";

const SHELLS = "sh bash zsh dash";
const INTERPRETERS = "python node ruby tsx";
// `python test_x.py` may define tests and run none, so an interpreted script needs one of these very names.
const INTERPRETED = /^(?:run[-_]?tests?|build|lint|typecheck)\.(?:py|rb|[cm]?[jt]s)$/;

function scriptRun(path: string, args: string[], known: boolean): Run {
  const file = programName(path);
  const runnable = !file.includes(".") || /\.(?:sh|bash|zsh|ps1)$/.test(file) || INTERPRETED.test(file);
  const system = /^\/(?:usr\/)?bin\//.test(path);
  const name = readScriptName(known && runnable && !system ? file.replace(/\.\w{1,4}$/, "") : "");
  // An unknown program's flags may mean anything.
  const traits = name.family === "other" ? { dry: args.includes("--help") } : scriptTraits(args);
  const own = { lenient: name.watches, formats: name.formats };
  const runner = known ? path.replace(/^\.\/(?=.*\/)/, "") : path;
  return { ...anyOf(traits, own), family: name.family, runner, args, dirs: [] };
}

function builtInRuns({ words, program, env, forms }: Invocation): Run[] {
  const [typed = "", ...args] = words;
  const inherited = env.flatMap((entry) => {
    const equals = entry.indexOf("=");
    return among(ARGUMENT_VARIABLES, entry.slice(0, equals)) ? entry.slice(equals + 1).split(" ") : [];
  });
  const module = program === "build" && forms.at(-2)?.includes("-m");
  const tool = toolRun(module ? "python -m build" : program, args, inherited);
  if (tool) return [tool];
  const tasks = taskRuns(program, args, inherited);
  if (tasks.length > 0) return tasks;

  const shell = among(SHELLS, program);
  const at = shell ? args.findIndex((arg) => !/^-[euxvo]+$|^pipefail$/.test(arg)) : 0;
  const script = args[at] ?? "-";
  if (!script.startsWith("-") && (shell || among(INTERPRETERS, program))) {
    const rest = args.slice(at + 1);
    const installed = /node_modules|manage\.py$/.test(script);
    const inner = installed ? toolRun(programName(script).replace(/\.[cm]?js$/, ""), rest, inherited) : null;
    const run = inner ?? scriptRun(script, rest, shell || INTERPRETED.test(programName(script)));
    if (run.family !== "other") return [run];
  }
  return [scriptRun(typed, args, /[\\/]|\.sh$/.test(typed))];
}

/** What a simple command runs: at least one thing, whose family may be `other`. */
export function recognise(call: Invocation, families: Record<string, Family>): Run[] {
  const runs = builtInRuns(call);
  return runs.map((run) => {
    const forms = [[run.runner, ...run.args], ...(runs.length === 1 ? call.forms : [])];
    const family = configuredFamily(families, forms) ?? run.family;
    if (run.family !== "other" || family === "other") return { ...run, family };
    const { filtered, dry, lenient } = scriptTraits(run.args);
    return { ...run, ...anyOf(run, { filtered, dry, lenient }), family };
  });
}
