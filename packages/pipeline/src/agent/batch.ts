import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AgentpackError } from "@agentpack/core";

export interface CommandLine {
  program: string;
  args: string[];
  /** The arguments are quoted already. */
  verbatim?: boolean;
}

/** Windows starts a batch file only through cmd.exe, which reads its arguments as code. So an npm shim is gone round. */
export function throughBatch(program: string, args: string[]): CommandLine {
  if (!/\.(?:cmd|bat)$/i.test(program)) return { program, args };
  const target = /"%~?dp0%?\\([^"%]+\.(?:[cm]?js|exe))"\s+%\*/i.exec(readFileSync(program, "utf8"))?.[1];
  if (target) {
    const path = join(dirname(program), ...target.split("\\"));
    return /\.exe$/i.test(path) ? { program: path, args } : { program: process.execPath, args: [path, ...args] };
  }
  const words = [program, ...args];
  if (words.some((word) => /["%!\r\n]|\\$/.test(word))) {
    throw new AgentpackError(
      "agent-failed",
      `${program} is a batch file, and cmd.exe cannot pass it this prompt or model as text.`,
      "Run the pipeline under WSL, or pick another agent with `--agent`.",
    );
  }
  const line = words.map((word) => `"${word}"`).join(" ");
  return { program: process.env.ComSpec ?? "cmd.exe", args: ["/d", "/s", "/c", `"${line}"`], verbatim: true };
}
