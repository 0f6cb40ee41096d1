import { entryOf, hasFlag, readArguments, union, valuesOf } from "./flags.ts";
import { moveTo, programName } from "./paths.ts";
import { isAssignment } from "./shell/exits.ts";
import type { Shell } from "./shell/state.ts";
import type { Word } from "./shell/syntax.ts";
import { TOOLS } from "./tools/all.ts";
import { TASK_RUNNERS } from "./tools/task-runners.ts";
import { FOREIGN_SHELLS, WRAPPERS, type Wrapper } from "./tools/wrappers.ts";

/** A simple command with its wrappers taken off. */
export interface Invocation {
  words: string[];
  program: string;
  /** Its words as typed, and after each wrapper. */
  forms: string[][];
  env: string[];
  /** Absolute, or null if not known. */
  dir: string | null;
  dynamic: boolean;
  narrowed: boolean;
  detached: boolean;
  /** The exit code may not be the command's own. */
  opaque: boolean;
}

const MAX_WRAPPERS = 12;

function wrapperAt(words: string[]): { wrapper: Wrapper; args: string[] } | null {
  const program = programName(words[0] ?? "");
  const args = words.slice(1);
  const direct = entryOf(WRAPPERS, program);
  if (direct) return { wrapper: direct, args };
  if (program === "python") {
    const at = args.findIndex((arg) => arg === "-m" || arg === "-c" || /\.py$/.test(arg));
    return args[at] === "-m" ? { wrapper: {}, args: args.slice(at + 1) } : null;
  }
  const runner = entryOf(TASK_RUNNERS, program);
  const own = runner ?? entryOf(WRAPPERS, `${program} run`) ?? entryOf(WRAPPERS, `${program} exec`);
  const [at = -1] = readArguments(args, union(own?.values, own?.dirs, own?.narrows), 1).operands;
  const wrapper = entryOf(WRAPPERS, `${program} ${args[at]}`);
  if (wrapper) return { wrapper, args: args.toSpliced(at, 1) };
  if (!runner?.runsBinaries) return null;
  const binary = args[at] ?? "";
  const known = Object.keys(TOOLS).some((name) => name === binary || name.startsWith(`${binary} `));
  const { values, dirs, narrows } = runner;
  return known || binary === "turbo" || binary === "nx" ? { wrapper: { values, dirs, narrows }, args } : null;
}

export function unwrap(typed: Word[], shell: Shell, root: string): Invocation {
  let words = typed.map(({ text }) => text);
  const expanded = new Set(typed.filter(({ dynamic }) => dynamic).map(({ text }) => text));
  const call = { dir: shell.dir, env: shell.exported, narrowed: false, detached: false, opaque: false };
  const forms: string[][] = [];
  while (forms.length < MAX_WRAPPERS) {
    const start = words.findIndex((word) => !isAssignment(word));
    call.env = call.env.concat(start < 0 ? words : words.slice(0, start));
    words = start < 0 ? [] : words.slice(start);
    forms.push(words);
    const found = wrapperAt(words);
    if (!found) break;
    const { wrapper, args } = found;
    const count = (wrapper.operands ?? 0) + 1;
    const { flags, operands } = readArguments(args, union(wrapper.values, wrapper.dirs, wrapper.narrows), count);
    const at = wrapper.afterDashes && args.includes("--") ? args.indexOf("--") + 1 : operands[count - 1];
    if (at === undefined || hasFlag(flags, union(wrapper.inert, "--help --version"))) break;
    for (const dir of valuesOf(flags, wrapper.dirs)) call.dir = moveTo(call.dir, dir, root);
    call.narrowed ||= hasFlag(flags, wrapper.narrows);
    call.detached ||= wrapper.detaches === true || hasFlag(flags, wrapper.detaches || undefined);
    call.opaque ||= call.detached || wrapper.opaque === true || hasFlag(flags, wrapper.opaque || undefined);
    words = args.slice(at);
    const inline = wrapper.takesLine && words.length === 1 && /[\s;|&]/.test(words[0] ?? "");
    if (inline) words = ["sh", "-c", ...words];
  }
  const program = programName(words[0] ?? "");
  call.opaque ||= FOREIGN_SHELLS.has(program);
  return { ...call, words, program, forms, dynamic: words.some((word) => expanded.has(word)) };
}
