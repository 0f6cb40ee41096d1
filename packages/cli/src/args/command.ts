import type { Finding } from "@agentpack/core";
import type { Context } from "../context.ts";

/** What a value is the id of, so that completion can offer those in the pack. */
export type Stored = "tasks" | "checkpoints";

/** A word for completion to offer, and those for the argument after it. */
export interface Suggestion {
  word: string;
  next?: string[];
}

export interface Argument {
  description: string;
  /** `text` may be `-` for stdin. `words` takes all that is left, and `command` does so without dropping a later `--`. */
  type?: "string" | "text" | "words" | "command";
  values?: readonly string[];
  /** What completion offers, where other values are valid too. */
  suggestions?: () => Promise<Suggestion[]>;
  ids?: Stored;
  optional?: true;
}

export interface Flag {
  description: string;
  /** `text` may be `-` for stdin. The default is `string`. */
  type?: "switch" | "string" | "text" | "integer";
  values?: readonly string[];
  ids?: Stored;
  /** What help calls the value. */
  placeholder?: string;
  short?: string;
  repeats?: true;
  required?: true;
  /** The variable that stands in for the flag. */
  env?: string;
}

export type Arguments = Record<string, Argument>;
export type Flags = Record<string, Flag>;

type One<D> = D extends { values: readonly (infer V)[] } ? V : D extends { type: "integer" } ? number : string;

type ArgumentValue<D> = D extends { type: "words" | "command" }
  ? One<D>[]
  : D extends { optional: true }
    ? One<D> | undefined
    : One<D>;

type FlagValue<D> = D extends { type: "switch" }
  ? boolean
  : (D extends { repeats: true } ? One<D>[] : One<D>) | (D extends { required: true } ? never : undefined);

/** What `run` gets. Keys are the flags' names in camel case: `writeScope` is typed as `--write-scope`. */
export type Input<A, F> = { [K in keyof A]: ArgumentValue<A[K]> } & { [K in keyof F]: FlagValue<F[K]> };

export interface Result {
  /** Printed under `--json`. */
  json: object;
  /** Printed otherwise. Whatever was stored, or came from the disk, has passed `plainText` or `oneLine`. */
  text: string;
  /** One line for stderr in place of `text`, when stdout belongs to another program. */
  aside?: string;
  /** Shown on stderr beside `text`; `json` carries them itself. */
  findings?: Finding[];
  exitCode?: number;
}

interface Described {
  description: string;
  /** Whole command lines, without the program's name. */
  examples: [string, ...string[]];
}

interface Declaration<A, F, I> extends Described {
  args?: A;
  flags?: F;
  /** Another program or a protocol uses the terminal, so no progress is drawn. */
  ownsTerminal?: true;
  /** Null when the command has said all it has to say. */
  run(input: I, context: Context): Promise<Result | null>;
}

export type Command = Declaration<Arguments, Flags, Record<string, unknown>>;

export interface Group extends Described {
  commands: Record<string, Entry | (() => Promise<Entry>)>;
  /** The same commands by heading, for a help page that is too long as one list. */
  sections?: Record<string, Group["commands"]>;
  /** Runs when no subcommand is named. */
  default?: Command;
}

export type Entry = Command | Group;

type None = Record<never, never>;

/** Declares a command. The type of `run`'s input follows from `args` and `flags`. */
export function command<const A extends Arguments = None, const F extends Flags = None>(
  declaration: Declaration<A, F, Input<A, F>>,
): Command {
  return declaration as Command;
}

export const isGroup = (entry: Entry): entry is Group => "commands" in entry;

export const flagName = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const takesRest = (argument: Argument): boolean => argument.type === "words" || argument.type === "command";
