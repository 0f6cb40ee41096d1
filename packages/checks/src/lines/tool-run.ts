import { among, entryOf, hasFlag, readArguments, valuesOf } from "./flags.ts";
import { anyOf, operandTraits, type Run, traitsOf, valuedFlags } from "./run.ts";
import { TOOLS } from "./tools/all.ts";

const GLOBAL_VALUES = "-C -Z --color --config --prefix --dir --cwd --filter -F --directory";
const NODE_VALUES = "--import --require -r --loader --env-file --test-reporter --test-name-pattern --conditions";

/** The table's longest key for the command, and the arguments that are left. */
function keyOf(program: string, args: string[]): [string, string[]] {
  if (program === "node" || program === "tsx") {
    // After a script's name, `--test` is the script's own.
    const { flags } = readArguments(args, NODE_VALUES, 1);
    if (hasFlag(flags, "--test")) return ["node --test", args.filter((arg) => arg !== "--test")];
  }
  if (program === "cmake" && args[0] === "--build") return ["cmake --build", args.slice(1)];
  const { operands } = readArguments(args, GLOBAL_VALUES, 2);
  for (const count of [2, 1]) {
    const used = operands.slice(0, count);
    const key = [program, ...used.map((i) => args[i])].join(" ");
    if (entryOf(TOOLS, key)) return [key, args.filter((_, i) => !used.includes(i))];
  }
  return [program, args];
}

/** `inherited` holds the arguments that come from variables. */
export function toolRun(program: string, typed: string[], inherited: string[]): Run | null {
  const [key, args] = keyOf(program, typed);
  const tool = entryOf(TOOLS, key);
  if (!tool) return null;
  const all = [...args, ...inherited];
  const { flags, operands: positions } = readArguments(all, valuedFlags(tool));
  const operands = tool.operands === "ignore" ? [] : positions.map((i) => all[i] ?? "");
  const chosen = tool.familyBy?.find(([names]) => hasFlag(flags, names))?.[1];
  const cleans = key === "cmake --build" && valuesOf(flags, tool.narrows).some((t) => t === "clean" || t === "help");
  const traits = anyOf(traitsOf(flags, tool), operandTraits(operands), {
    filtered: tool.operands === "filter" && operands.length > 0,
    narrowed: tool.everything !== undefined && !all.some((arg) => among(tool.everything, arg)),
    dry: cleans,
    lenient: tool.neverPasses,
    formats: tool.formats && !chosen && !hasFlag(flags, "--diff"),
  });
  return {
    ...traits,
    family: chosen ?? tool.family,
    runner: tool.runner ?? key,
    args,
    direct: true,
    dirs: valuesOf(flags, tool.dirs),
  };
}
