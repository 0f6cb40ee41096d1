import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { HEADLESS } from "@agentpack/clients";
import { AgentpackError } from "@agentpack/core";
import { AGENTS, type AgentChoice } from "./request.ts";

type Agent = AgentChoice["agent"];

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path of an agent's program on PATH. */
export function findAgent(agent: Agent): string | null {
  // On Windows, npm's file with no ending is a script for sh.
  const endings = process.platform === "win32" ? [".exe", ".com", ".cmd", ".bat"] : [""];
  // A relative entry would let a file in the repository pose as the agent.
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, "$1"))
    .filter(isAbsolute);
  const paths = HEADLESS[agent].programs.flatMap((name) =>
    folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))),
  );
  return paths.find(isProgram) ?? null;
}

/** The same, or the error `no-client`. */
export function requireAgent(agent: Agent): string {
  const path = findAgent(agent);
  if (path) return path;
  const { title, programs, install } = HEADLESS[agent];
  const others = AGENTS.filter((other) => findAgent(other)).map((other) => `\`--agent ${other}\``);
  const instead =
    others.length > 0
      ? `use ${others.join(" or ")}`
      : `install another and name it with \`--agent\`: ${AGENTS.filter((other) => other !== agent).join(", ")}`;
  throw new AgentpackError(
    "no-client",
    `${title} was not found: there is no ${programs.map((name) => `\`${name}\``).join(" or ")} on PATH.`,
    `Install it ${install}, or ${instead}.`,
  );
}
