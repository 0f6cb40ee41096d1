/** Names with spaces between them, which keeps the tables short. */
export type Names = string;

export interface Flag {
  name: string;
  value: string | undefined;
}

export const among = (names: Names | undefined, name: string): boolean =>
  name !== "" && !name.includes(" ") && ` ${names ?? ""} `.includes(` ${name} `);

export const union = (...lists: (Names | undefined)[]): Names => lists.filter(Boolean).join(" ");

interface Arguments {
  flags: Flag[];
  /** The positions of the words that are neither flags nor their values. */
  operands: number[];
}

/** `valued` names the flags that take a value: `--name value`, `--name=value` or, for one letter, `-nvalue` and `-vk value`. */
export function readArguments(args: string[], valued: Names, maxOperands = Number.POSITIVE_INFINITY): Arguments {
  const read: Arguments = { flags: [], operands: [] };
  for (let i = 0; i < args.length && read.operands.length < maxOperands; i++) {
    const arg = args[i] ?? "";
    const equals = arg.indexOf("=");
    const name = equals < 0 ? arg : arg.slice(0, equals);
    if (!/^[-+]./.test(arg)) read.operands.push(i);
    else if (equals >= 0) read.flags.push({ name, value: arg.slice(equals + 1) });
    else if (among(valued, arg) && !args[i + 1]?.startsWith("-")) read.flags.push({ name, value: args[++i] });
    else if (/^-[qsvx]{1,6}[km]$/.test(arg) && among(valued, `-${arg.at(-1)}`)) {
      read.flags.push({ name: `-${arg.at(-1)}`, value: args[++i] });
    } else {
      read.flags.push({ name, value: undefined });
      const short = arg.slice(0, 2);
      if (arg.length > 2 && among(valued, short)) read.flags.push({ name: short, value: arg.slice(2) });
    }
  }
  return read;
}

export const hasFlag = (flags: Flag[], names: Names | undefined): boolean =>
  flags.some(({ name, value }) => value !== "false" && (among(names, name) || among(names, `${name}=${value}`)));

export const valuesOf = (flags: Flag[], names: Names | undefined): string[] =>
  flags.flatMap(({ name, value }) => (value !== undefined && among(names, name) ? [value] : []));

/** A table's own entry: a command may be called `constructor`. */
export const entryOf = <T>(table: Record<string, T>, key: string): T | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;
