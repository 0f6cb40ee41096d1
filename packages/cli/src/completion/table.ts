import { type Flags, flagName, type Group, takesRest } from "../args/command.ts";
import { GLOBAL_FLAGS } from "../args/globals.ts";
import { everyCommand } from "../args/tree.ts";

export interface Candidate {
  word: string;
  description?: string;
}

/**
 * What to offer at each place in a command line. Every shell's script walks the line and looks up `<path>:<place>`,
 * where the path is like `/task/start`, and empty for the program itself. The place is `-` for the flags, which every
 * command has; a flag's name for its values; a number for that argument; or `rest` for any argument.
 * Where nothing is offered, the shell completes file names.
 */
export type Table = [key: string, candidates: Candidate[]][];

const plain = (words: readonly string[] = []): Candidate[] => words.map((word) => ({ word }));

function flagRows(at: string, flags: Flags): Table {
  const spelled = Object.entries(flags).flatMap(([key, flag]) =>
    [flagName(key), ...(flag.short ? [`-${flag.short}`] : [])].map((word) => ({ word, ...flag })),
  );
  const valued = spelled.filter(({ type }) => type !== "switch");
  return [[`${at}:-`, spelled], ...valued.map(({ word, values }): Table[number] => [`${at}:${word}`, plain(values)])];
}

export async function completionTable(root: Group): Promise<Table> {
  const branches = await everyCommand(root);
  const table: Table = [];
  for (const { path, command } of branches) {
    const at = path.map((name) => `/${name}`).join("");
    table.push(...flagRows(at, path.length > 0 ? (command?.flags ?? {}) : GLOBAL_FLAGS));
    const below = branches
      .filter((other) => other.path.length > 0 && other.path.slice(0, -1).join() === path.join())
      .map((other) => ({ word: other.path.at(-1) ?? "", description: other.description }));
    const places = new Map<string, Candidate[]>([["0", below]]);
    for (const [index, argument] of Object.values(command?.args ?? {}).entries()) {
      const place = takesRest(argument) ? "rest" : String(index);
      places.set(place, [...(places.get(place) ?? []), ...plain(argument.values ?? (await argument.suggestions?.()))]);
    }
    for (const [place, candidates] of places) if (candidates.length > 0) table.push([`${at}:${place}`, candidates]);
  }
  return table;
}

/** One word for bash or zsh. */
export const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
