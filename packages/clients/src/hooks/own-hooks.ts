import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { decodeText } from "@agentpack/core";
import type { AgentClient } from "../names.ts";

/** Whether a JSON file in this folder runs our hook for the client. */
export function runsHook(dir: string, client: AgentClient): boolean {
  const command = new RegExp(`agentpack.*\\bhook ${client}\\b`);
  try {
    const files = readdirSync(dir).filter((name) => name.endsWith(".json"));
    return files.some((name) => command.test(decodeText(readFileSync(join(dir, name)))));
  } catch {
    return false;
  }
}

/** The top of the repository that a folder is in. */
export function topOf(dir: string): string {
  const at = resolve(dir);
  return existsSync(join(at, ".git")) || at === dirname(at) ? at : topOf(dirname(at));
}
