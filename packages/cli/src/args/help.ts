import { columns } from "../format/layout.ts";
import { paint } from "../terminal/colour.ts";
import { type Argument, type Command, type Flag, flagName, type Group, isGroup, takesRest } from "./command.ts";
import { GLOBAL_FLAGS } from "./globals.ts";
import { commandLine } from "./mistakes.ts";
import { child, type Route } from "./route.ts";

/** The help page of a command or group. */
export async function help({ path, entry, command }: Route): Promise<string> {
  const usages = [
    ...(command ? [[commandLine(path), ...synopsis(command)].join(" ")] : []),
    ...(isGroup(entry) ? [`${commandLine(path)} <command>`] : []),
  ];
  const args = Object.entries(command?.args ?? {}).map(([key, arg]) => [argumentLabel(key, arg), explain(arg)]);
  const globals = Object.keys(GLOBAL_FLAGS).map(flagName).join(", ");
  return [
    entry.description,
    section("Usage", usages),
    ...(isGroup(entry) ? await commandSections(entry) : []),
    section("Arguments", columns(args)),
    section("Flags", columns(Object.entries(path.length > 0 ? (command?.flags ?? {}) : GLOBAL_FLAGS).map(flagRow))),
    section(
      "Examples",
      entry.examples.map((example) => `agentpack ${example}`),
    ),
    path.length > 0
      ? `Every command takes ${globals}.`
      : "Pass `-` for a text to read it from stdin. Put `--` before a text that starts with a dash.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

function section(title: string, lines: string[]): string {
  return lines.length > 0 ? [paint("bold", `${title}:`), ...lines.map((line) => `  ${line}`)].join("\n") : "";
}

function commandSections(group: Group): Promise<string[]> {
  const width = Math.max(...Object.keys(group.commands).map(({ length }) => length));
  const line = async (name: string) => `${name.padEnd(width)}  ${(await child(group, name))?.description}`;
  return Promise.all(
    Object.entries(group.sections ?? { Commands: group.commands }).map(async ([title, commands]) =>
      section(title, await Promise.all(Object.keys(commands).map(line))),
    ),
  );
}

function synopsis({ args = {}, flags = {} }: Command): string[] {
  const required = Object.entries(flags).filter(([, flag]) => flag.required);
  return [
    ...required.map(([key, flag]) => `${flag.short ? `-${flag.short}` : flagName(key)} ${placeholder(key, flag)}`),
    ...(Object.keys(flags).length > required.length ? ["[flags]"] : []),
    ...Object.entries(args).map(([key, arg]) => (arg.type === "command" ? "-- " : "") + argumentLabel(key, arg)),
  ];
}

function argumentLabel(key: string, argument: Argument): string {
  const name = takesRest(argument) ? `${key}…` : key;
  return argument.optional ? `[${name}]` : `<${name}>`;
}

export function placeholder(key: string, flag: Flag): string {
  return `<${flag.placeholder ?? (flag.type === "integer" ? "n" : flag.type === "text" ? "text" : key)}>`;
}

function flagRow([key, flag]: [string, Flag]): string[] {
  const names = (flag.short ? `-${flag.short}, ` : "") + flagName(key);
  const notes = [flag.repeats && "repeats", flag.required && "required", flag.env].filter(Boolean);
  return [
    flag.type === "switch" ? names : `${names} ${placeholder(key, flag)}`,
    explain(flag) + (notes.length > 0 ? ` (${notes.join(", ")})` : ""),
  ];
}

const explain = ({ description, values }: Flag | Argument): string =>
  values ? `${description}: ${values.join(", ")}` : description;
