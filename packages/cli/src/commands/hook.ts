import { resolve } from "node:path";
import { type HookHost, reportHookError, runHook } from "@agentpack/clients";
import { type Command, command } from "../args/command.ts";
import { compose } from "../context.ts";
import { STDERR, STDOUT, write } from "../terminal/descriptors.ts";
import { readStdin } from "../terminal/stdin.ts";

/** Logs a failure outside the hook's own work, such as a wrong flag. `words` are those after `hook`. */
export function hookFailed(error: unknown, words: string[]): Promise<void> {
  const { env } = process;
  const host: HookHost = { cwd: resolve(env.AGENTPACK_ROOT ?? "."), env, stdin: readStdin, open: compose };
  return reportHookError(words.find((word) => !word.startsWith("-")) ?? "unknown", error, host);
}

export const hook: Command = command({
  description: "Answer a client's hook: its event on stdin, its own kind of reply on stdout",
  examples: ["hook claude", "hook git"],
  args: { client: { description: "claude, codex, gemini, opencode, cursor, copilot, windsurf or git" } },
  ownsTerminal: true,
  async run({ client }, { cwd, openSilently }) {
    const host: HookHost = { cwd, env: process.env, stdin: readStdin, open: openSilently };
    const { stdout, stderr, exitCode = 0 } = await runHook(client, host);
    if (stdout) write(STDOUT, stdout);
    if (stderr) write(STDERR, stderr);
    // Work that ran out of time must not keep the agent waiting.
    return process.exit(exitCode);
  },
});
