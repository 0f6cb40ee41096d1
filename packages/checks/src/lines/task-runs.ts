import { FAMILIES } from "../families.ts";
import { among, entryOf, type Flag, hasFlag, readArguments, union, valuesOf } from "./flags.ts";
import { anyOf, operandTraits, type Run, type Traits, traitsOf, valuedFlags } from "./run.ts";
import { readScriptName } from "./script-names.ts";
import { isAssignment } from "./shell/exits.ts";
import { SCRIPT } from "./tools/all.ts";
import type { TaskRunner } from "./tools/task-runner.ts";
import { TASK_RUNNERS } from "./tools/task-runners.ts";

const MAX_TARGETS = 32;

/** What the arguments that a script is given may mean. */
export function scriptTraits(args: string[]): Traits {
  const { flags, operands } = readArguments(args, valuedFlags(SCRIPT));
  const named = operands.map((i) => args[i] ?? "").filter((operand) => operand !== "run");
  return anyOf(traitsOf(flags, SCRIPT), operandTraits(named));
}

interface Call {
  targets: string[];
  flags: Flag[];
  args: string[];
  traits: Traits;
}

/** `make -sn` is `make -s -n`. */
function unbundled(flags: Flag[]): Flag[] {
  const letters = flags.flatMap(({ name }) => (/^-[BeiknqrRsStw]{2,8}$/.test(name) ? [...name.slice(1)] : []));
  return [...flags, ...letters.map((letter) => ({ name: `-${letter}`, value: undefined }))];
}

function readCall(program: string, runner: TaskRunner, typed: string[]): Call | null {
  const dashes = typed.includes("--") ? typed.indexOf("--") : typed.length;
  const valued = union(valuedFlags(runner), runner.targetFlags, runner.skips);
  const own = readArguments(typed.slice(0, dashes), valued);
  const word = (i: number | undefined) => typed[i ?? -1] ?? "";
  const operands = own.operands.filter((i) => !isAssignment(word(i)) && !/^\d+$/.test(word(i)));
  const workspace = program === "yarn" && word(operands[0]) === "workspace";
  const start = operands.findIndex((i, n) => !(workspace && n < 2) && !among(runner.verbs, word(i)));
  const verbs = start < 0 ? operands : operands.slice(0, start);
  const rest = operands.slice(verbs.length);
  if (verbs.length === 0 && runner.bare !== undefined && !among(runner.bare, word(rest[0]))) return null;

  const flagged = valuesOf(own.flags, runner.targetFlags).flatMap((value) => value.split(","));
  // In `nx -t test -p a b`, `b` is a project.
  const trailing = rest.filter((i, n) => among(runner.targetFlags, word(i - n - 2)));
  const named = flagged.length > 0 ? trailing : runner.several ? rest : rest.slice(0, 1);
  const end = runner.forwards ? Math.min((named[0] ?? dashes) + 1, dashes) : dashes;
  const { flags } = runner.forwards ? readArguments(typed.slice(0, end), valued) : own;
  const extra = runner.forwards || runner.several || flagged.length > 0 ? [] : rest.slice(1).map(word);
  const used = new Set([...verbs.filter((i) => among(runner.verbs, word(i))), ...named, dashes]);
  const variables = own.operands.map(word).filter(isAssignment);
  const project = program === "nx" && word(verbs[0]) === "run";
  return {
    targets: [...flagged, ...named.map((i) => (project ? word(i).slice(word(i).indexOf(":") + 1) : word(i)))],
    flags,
    args: [...(project ? named.map(word) : []), ...typed.filter((_, i) => !used.has(i))],
    traits: anyOf(
      traitsOf(runner.name === "make" ? unbundled(flags) : flags, runner),
      scriptTraits([...extra, ...typed.slice(end)]),
      {
        narrowed: workspace || project || variables.length > 0,
        filtered:
          word(verbs[0]) === "affected" ||
          variables.some((variable) => /^\w*(?:TEST|FILTER|RUN|ARGS|PATTERN)/i.test(variable.slice(0, 40))) ||
          (!runner.several && !runner.targetFlags && hasFlag(own.flags, SCRIPT.filters)),
      },
    ),
  };
}

const isTest = (name: string): boolean => readScriptName(name).family === "test";

function runOf(program: string, runner: TaskRunner, call: Call, typed: string): Run {
  const target = entryOf(runner.aliases ?? {}, typed) ?? typed;
  const [head = ""] = target.split(" ");
  const cut = runner.projectSeparator ? head.lastIndexOf(runner.projectSeparator) : -1;
  const name = head.slice(cut + 1);
  const script = readScriptName(name.replace(/^~/, ""));
  const family = FAMILIES.find((each) => among(runner.targets?.[each], name)) ?? script.family;
  const skipped = valuesOf(call.flags, runner.skips).map((value) => value.slice(value.lastIndexOf(":") + 1));
  const skipsTests = hasFlag(call.flags, runner.skipsTests) || skipped.includes("test");
  const spelled = runner.spelled === undefined || (target === "test" && (runner.name ?? program) === "npm");
  return {
    ...anyOf(call.traits, {
      narrowed: cut >= 0 || head !== target,
      filtered: /^test(?:Only|Quick)$/.test(name) || (family === "test" && skipped.some(isTest)),
      dry: skipped.includes(name) || (family === "test" && skipsTests),
      lenient: script.watches || name.startsWith("~"),
      formats: script.formats,
    }),
    family: target === "" ? "build" : family,
    runner: [runner.name ?? program, spelled ? "" : runner.spelled, target].filter(Boolean).join(" "),
    args: call.args,
    dirs: valuesOf(call.flags, runner.dirs),
  };
}

/** One run for each script that a task runner is asked for. */
export function taskRuns(program: string, typed: string[], inherited: string[]): Run[] {
  const runner = entryOf(TASK_RUNNERS, program);
  const call =
    runner &&
    readCall(
      program,
      runner,
      typed.map((word) => (word === "-ws" ? "--workspaces" : word)),
    );
  if (!runner || !call || call.targets.length > MAX_TARGETS) return [];
  const { flags } = readArguments(inherited, "");
  call.traits = anyOf(call.traits, traitsOf(unbundled(flags), runner), scriptTraits(inherited));
  const targets = call.targets.length === 0 && runner.buildsByDefault ? [""] : [...new Set(call.targets)];
  const runs = targets.map((target) => runOf(program, runner, call, target));
  // `turbo watch test`, `gradle help --task test` and the like only mention the script.
  return among("watch help prune", targets[0] ?? "") ? runs.slice(0, 1) : runs;
}
