import { AgentpackError, oneLine } from "@agentpack/core";

export const usage = (message: string, hint: string): AgentpackError => new AgentpackError("usage", message, hint);

export const quoted = (typed: string): string => `"${oneLine(typed, 60)}"`;

export const commandLine = (path: string[]): string => ["agentpack", ...path].join(" ");

export const seeHelp = (path: string[]): string => `See \`${commandLine(path)} --help\`.`;
