import { type Arguments, type Flags, flagName, type Group, type Stored, takesRest } from "../args/command.ts";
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
 * Ids are asked for only once the line has been walked. Where nothing is offered, the shell completes file names.
 */
export type Table = [key: string, candidates: Candidate[], ids?: Stored][];

export interface Dialect {
  script(table: Table): string;
  /** One candidate, as the script reads it from `completion --ids`. */
  line(candidate: Candidate): string;
}

const plain = (words: readonly string[] = []): Candidate[] => words.map((word) => ({ word }));

function flagRows(at: string, flags: Flags): Table {
  const spelled = Object.entries(flags).flatMap(([key, flag]) =>
    [flagName(key), ...(flag.short ? [`-${flag.short}`] : [])].map((word) => ({ word, ...flag })),
  );
  const valued = spelled.filter(({ type }) => type !== "switch");
  return [
    [`${at}:-`, spelled],
    ...valued.map(({ word, values, ids }): Table[number] => [`${at}:${word}`, plain(values), ids]),
  ];
}

/** The first place also takes the commands `below`. */
async function argumentRows(at: string, args: Arguments, below: Candidate[]): Promise<Table> {
  const rows = new Map<string, Table[number]>([["0", [`${at}:0`, below]]]);
  const followers: Table = [];
  for (const [index, argument] of Object.values(args).entries()) {
    const place = takesRest(argument) ? "rest" : String(index);
    const suggestions = (await argument.suggestions?.()) ?? [];
    const candidates = [...(rows.get(place)?.[1] ?? []), ...plain(argument.values), ...suggestions];
    rows.set(place, [`${at}:${place}`, candidates, argument.ids]);
    // The scripts step into such a word as into a command.
    for (const { word, next = [] } of suggestions)
      if (next.length > 0) followers.push([`${at}/${word}:-`, []], [`${at}/${word}:0`, plain(next)]);
  }
  return [...[...rows.values()].filter(([, candidates, ids]) => candidates.length > 0 || ids), ...followers];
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
    table.push(...(await argumentRows(at, command?.args ?? {}, below)));
  }
  return table;
}

/** One word for bash or zsh. */
export const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
