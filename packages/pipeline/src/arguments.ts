import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { AgentpackError, decodeText, oneLine, suggest } from "@agentpack/core";
import type { AgentChoice } from "./agent/request.ts";
import { FLAGS, type Flag, type FlagName } from "./flags.ts";
import type { RunOptions, Settings } from "./options.ts";

type Values = Partial<Record<FlagName, string>>;

const MODES = ["quick", "ask", "plan", "dry-run"] as const;

const usage = (message: string, hint = "See `agentpack-pipeline --help`.") =>
  new AgentpackError("usage", message, hint);

function checked(name: string, flag: Flag, value: string | undefined): string {
  if (!flag.value) {
    if (value !== undefined) throw usage(`--${name} takes no value.`);
    return "true";
  }
  if (value === undefined || /^--[a-z-]+$/.test(value) || (value.trim() === "" && name !== "setup-command")) {
    throw usage(`--${name} needs a value.`);
  }
  const shown = `"${oneLine(value, 60)}"`;
  if (flag.values && !flag.values.includes(value.toLowerCase()))
    throw usage(`${shown} is no ${flag.value}.`, suggest(value, flag.values));
  const [least, most] = flag.range ?? [];
  if (least && most && !(/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most)) {
    throw usage(`--${name} must be a whole number from ${least} to ${most}, not ${shown}.`);
  }
  return flag.values ? value.toLowerCase() : value;
}

/** The flags' values, and the other words. */
export function readWords(args: string[]): { values: Values; words: string[] } {
  const flags: Record<string, Flag> = FLAGS;
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, short }]) => [
      name,
      { type: value ? "string" : "boolean", ...(short && { short }) } as const,
    ]),
  );
  const values: Record<string, string> = {};
  const words = new Map<number, string>();
  // Text with a space before any `=` cannot be a flag, whatever it starts with.
  const masked = args.map((word) => (/^-[^=]*\s/.test(word) ? "text" : word));
  for (const token of parseArgs({ args: masked, options, strict: false, tokens: true }).tokens) {
    if (token.kind === "positional") words.set(token.index, args[token.index] ?? "");
    if (token.kind !== "option") continue;
    const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
    const names = Object.keys(flags).map((name) => `--${name}`);
    if (!flag) throw usage(`${oneLine(token.rawName, 60)} is not a flag.`, suggest(token.rawName, names));
    values[token.name] = checked(token.name, flag, token.inlineValue === false ? args[token.index + 1] : token.value);
  }
  return { values, words: [...words.values()] };
}

export function settingsOf(values: Values): Settings {
  const number = (name: FlagName, otherwise: number) => Number(values[name] ?? otherwise);
  const choice = (kind: "plan" | "build") =>
    ({
      agent: values[`${kind}-agent`] ?? values.agent,
      model: values[`${kind}-model`] ?? values.model,
    }) as Partial<AgentChoice>;
  const inTeam = Object.keys(values).some((name) => name.startsWith("team"));
  return {
    planning: choice("plan"),
    building: choice("build"),
    maxRounds: number("max-rounds", 5),
    testCommand: values["test-command"],
    setupCommand: values["setup-command"],
    budget: number("budget", 8000),
    timeLimitMs: number("timeout", 1800) * 1000,
    team: inTeam
      ? {
          size: number("team-size", 3),
          budget: number("team-budget", 4000),
          timeLimitMs: number("team-timeout", 600) * 1000,
        }
      : undefined,
  };
}

/** What one run from the command line is to do. */
export function runOf(values: Values, words: string[]): Pick<RunOptions, "cwd" | "mode" | "request" | "task"> {
  const [mode = "auto", other] = MODES.filter((name) => values[name]);
  if (other) throw usage(`--${mode} and --${other} do not go together.`, "Give one of them.");
  const typed = words.join(" ");
  const request =
    (typed === "-" ? decodeText(readFileSync(0), "Stdin").replaceAll("\r\n", "\n") : typed).trim() || undefined;
  if (!request && (mode === "ask" || (mode !== "dry-run" && !values.task))) {
    throw usage(
      "There is no request.",
      'Give one, as in agentpack-pipeline "Fix the double charge", or go on with --task <id>.',
    );
  }
  const cwd = resolve(values.root ?? (process.env.AGENTPACK_ROOT || "."));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw usage(`${oneLine(cwd)} is not a folder.`, "Check --root.");
  return { cwd, mode, request, task: values.task };
}

/** Under `--acp` the editor says what to do and where, and stdout is the protocol's. */
export function refuseRun(values: Values, words: string[]): void {
  const flag = ([...MODES, "task", "root", "json"] as const).find((name) => values[name]);
  if (flag || words.length > 0) {
    throw usage(`--acp does not go with ${flag ? `--${flag}` : "a request"}.`, "The editor gives that. Leave it out.");
  }
}
