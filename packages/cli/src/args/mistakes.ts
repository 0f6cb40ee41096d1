import { AgentpackError, oneLine } from "@agentpack/core";
import { nearest } from "./nearest.ts";

export const usage = (message: string, hint: string): AgentpackError => new AgentpackError("usage", message, hint);

export const quoted = (typed: string): string => `"${oneLine(typed, 60)}"`;

export const commandLine = (path: string[]): string => ["agentpack", ...path].join(" ");

export const seeHelp = (path: string[]): string => `See \`${commandLine(path)} --help\`.`;

/** The nearest valid choice, or else all of them. */
export function suggest(typed: string, choices: readonly string[]): string {
  const near = nearest(typed, choices);
  return near ? `Did you mean ${near}?` : `Use one of: ${choices.join(", ")}.`;
}
