import { nearest } from "@agentpack/core/internal";
import { type Command, type Flags, flagName } from "./command.ts";
import { GLOBAL_FLAGS } from "./globals.ts";
import { quoted, seeHelp, usage } from "./mistakes.ts";

export interface Words {
  /** Each flag's values, in the order typed. */
  flags: Map<string, string[]>;
  positionals: string[];
  /** The index of the first positional that followed `--`, or infinity. */
  literalFrom: number;
  /** The first thing wrong. Reading goes on, so that `--json` and `--help` count wherever they stand. */
  mistake?: Error;
}

interface TypedFlag {
  key: string;
  value: string | undefined;
  needsValue: boolean;
}

const FLAG = /^(--?[A-Za-z][\w-]*)(?:=(.*))?$/s;

/** The declared flag that a word names, if it does. */
export function readFlag(word: string, flags: Flags): TypedFlag | undefined {
  const [, name, value] = FLAG.exec(word) ?? [];
  if (!name) return undefined;
  for (const [key, flag] of Object.entries(flags)) {
    if (name === flagName(key) || (flag.short && name === `-${flag.short}`)) {
      return { key, value, needsValue: flag.type !== "switch" && value === undefined };
    }
  }
  return undefined;
}

/** `-m"Fix the retry"`, as git takes it. */
function readJoined(word: string, flags: Flags): TypedFlag | undefined {
  const found = Object.entries(flags).find(([, flag]) => flag.short && word.startsWith(`-${flag.short}`));
  if (!found || found[1].type === "switch" || !/\s/.test(word)) return undefined;
  return { key: found[0], value: word.slice(2), needsValue: false };
}

/** Tells flags from their values and from text, which citty cannot: it knows no repeats, and no dash in a value. */
export function sortWords(argv: string[], command: Command | undefined, path: string[]): Words {
  const flags: Flags = { ...GLOBAL_FLAGS, ...command?.flags };
  const takesCommand = Object.values(command?.args ?? {}).some((argument) => argument.type === "command");
  const words: Words = { flags: new Map(), positionals: [], literalFrom: Number.POSITIVE_INFINITY };
  let afterProgram: string | undefined;
  for (let at = 0; at < argv.length; at++) {
    const word = argv[at] ?? "";
    if (word === "--") {
      // In `run npm test -- --watch` the dashes are npm's.
      if (takesCommand && words.positionals.length > 0) words.positionals.push(word);
      words.literalFrom = words.positionals.length;
      words.positionals = words.positionals.concat(argv.slice(at + 1));
      break;
    }
    const flag = readFlag(word, flags) ?? (command?.args ? undefined : readJoined(word, flags));
    if (!flag) {
      const mistake = unknownFlag(word, flags, command, path);
      if (mistake) words.mistake ??= mistake;
      else words.positionals.push(word);
      continue;
    }
    if (takesCommand && words.positionals.length > 0) afterProgram ??= word;
    const next = argv[at + 1];
    if (flag.needsValue && (next === undefined || next === "--" || readFlag(next, flags))) {
      const name = flagName(flag.key);
      words.mistake ??= usage(
        `${name} needs a value.`,
        `Write ${name} <value>, or ${name}=<value> if it looks like a flag.`,
      );
      continue;
    }
    const value = flag.needsValue ? (argv[++at] ?? "") : (flag.value ?? "true");
    words.flags.set(flag.key, [...(words.flags.get(flag.key) ?? []), value]);
  }
  if (afterProgram && Math.min(words.positionals.length, words.literalFrom) > 1) {
    const hint = "Put Agentpack's flags first, and the command after `--`.";
    words.mistake ??= usage(`${quoted(afterProgram)} could be meant for Agentpack or for the command.`, hint);
  }
  return words;
}

function unknownFlag(word: string, flags: Flags, command: Command | undefined, path: string[]): Error | undefined {
  const [, name, value] = FLAG.exec(word) ?? [];
  if (!name) return undefined;
  const near = nearest(name, Object.keys(flags).map(flagName));
  const types = Object.values(command?.args ?? {}).map((argument) => argument.type);
  // "--jobs=4 is faster" is a sentence; --objetive="Ship it" is a slip.
  if (!near && /\s/.test(value ?? "") && types.includes("text")) return undefined;
  const own = Object.keys(command?.flags ?? {}).map(flagName);
  const hints = [
    near ? `Did you mean ${near}?` : own.length > 0 ? `This command takes ${own.join(", ")}.` : seeHelp(path),
    types.includes("command") ? "Put a command that has flags after `--`." : "",
    types.includes("text") && !near ? "Put text that looks like a flag after `--`." : "",
  ];
  return usage(`Unknown flag ${quoted(name)}.`, hints.filter(Boolean).join(" "));
}

/** Whether a switch is on, even on a line that is otherwise wrong. */
export const isOn = (words: Words, key: string): boolean => words.flags.get(key)?.at(-1) === "true";
