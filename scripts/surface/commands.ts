import { type Argument, type Command, type Flag, flagName, takesRest } from "../../packages/cli/src/args/command.ts";
import { GLOBAL_FLAGS } from "../../packages/cli/src/args/globals.ts";
import { placeholder } from "../../packages/cli/src/args/help.ts";
import { everyCommand } from "../../packages/cli/src/args/tree.ts";
import { agentpack } from "../../packages/cli/src/commands/index.ts";
import { FLAGS, type Flag as PipelineFlag } from "../../packages/pipeline/src/flags.ts";
import { code, prose, table } from "./markdown.ts";

function flagForm(key: string, flag: Flag): string {
  const value = flag.type === "switch" ? "" : ` ${flag.values?.join("|") ?? placeholder(key, flag)}`;
  return `${flag.short ? `-${flag.short}, ` : ""}${flagName(key)}${value}${flag.repeats ? "*" : ""}`;
}

function argumentForm([key, argument]: [string, Argument]): string {
  const name = key + (takesRest(argument) ? "…" : "");
  return (argument.type === "command" ? "-- " : "") + (argument.optional ? `[${name}]` : `<${name}>`);
}

async function commands(): Promise<(Command & { synopsis: string })[]> {
  return (await everyCommand(agentpack)).flatMap(({ path, command }) =>
    command
      ? { ...command, synopsis: [...path, ...Object.entries(command.args ?? {}).map(argumentForm)].join(" ") }
      : [],
  );
}

const flagLine = ([key, flag]: [string, Flag]): string =>
  [`  ${flagForm(key, flag)}`, !flag.values && flag.type, flag.required && "required", flag.env]
    .filter(Boolean)
    .join("  ");

function pipelineLine([name, { short, value, values, range }]: [string, PipelineFlag]): string {
  const takes = values?.join("|") ?? range?.join("..") ?? (value && `<${value}>`);
  return `  ${short ? `-${short}, ` : ""}--${name}${takes ? ` ${takes}` : ""}`;
}

/** Both programs' commands, flags and values. Wording is left out: it is free to change. */
export async function commandsReport(): Promise<string> {
  const blocks = (await commands()).map(async ({ synopsis, args = {}, flags = {} }) => {
    const choices = Object.entries(args).map(async ([key, { values, suggestions }]) => {
      const words = values ?? (await suggestions?.());
      return words ? [`  <${key}> ${words.join("|")}`] : [];
    });
    return [`agentpack ${synopsis}`, ...(await Promise.all(choices)).flat(), ...Object.entries(flags).map(flagLine)];
  });
  return [
    "agentpack",
    ...Object.entries(GLOBAL_FLAGS).map(flagLine),
    ...(await Promise.all(blocks)).flat(),
    "agentpack-pipeline [request…]",
    ...Object.entries(FLAGS).map(pipelineLine),
    "",
  ].join("\n");
}

/** A table for each heading of the help page. Flags are only named, since a command's own help explains them. */
export async function commandReference(): Promise<string> {
  const all = await commands();
  const sections = Object.entries(agentpack.sections ?? {}).map(([heading, members]) => {
    const rows = all
      .filter(({ synopsis }) => synopsis.replace(/ .*/, "") in members)
      .map(({ synopsis, description, flags = {} }) => [
        code(synopsis),
        prose(description),
        Object.keys(flags).map(flagName).map(code).join(" "),
      ]);
    return `### ${heading}\n\n${table(["Command", "What it does", "Flags"], rows)}`;
  });
  return sections.join("\n\n");
}

export const globalReference = (): string =>
  table(
    ["Flag", "Variable", "Meaning"],
    Object.entries<Flag>(GLOBAL_FLAGS).map(([key, flag]) => [
      code(flagForm(key, flag)),
      flag.env ? code(flag.env) : "",
      prose(flag.description),
    ]),
  );
