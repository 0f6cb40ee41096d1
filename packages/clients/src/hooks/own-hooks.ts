import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
