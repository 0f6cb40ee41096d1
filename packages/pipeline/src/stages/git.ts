import { execFile } from "node:child_process";
import { AgentpackError, oneLine, systemFolder } from "@agentpack/core";
import type { Tools } from "./stage.ts";

interface Call {
  cwd?: string;
  /** A scratch index, in place of the worktree's. */
  index?: string;
  input?: string;
}

/** Git in the stage's worktree, for steps that are not expected to fail. Gives what it printed. */
export function git({ workspace, options }: Tools, args: string[], { cwd, index, input }: Call = {}): Promise<string> {
  const env = { ...process.env, ...(index && { GIT_INDEX_FILE: index }) };
  const settings = { cwd: systemFolder(process.env), env, signal: options.signal, maxBuffer: 2 ** 29 };
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      ["-C", cwd ?? workspace.root, "--literal-pathspecs", ...args],
      settings,
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const message = `git ${args[0]} failed: ${oneLine(stderr || error.message, 500)}`;
        const hint = `See \`git status\` in ${workspace.root}.`;
        reject(options.signal.reason ?? new AgentpackError("git-failed", message, hint));
      },
    );
    // Git may end without reading, and its exit code tells why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

export const entriesOf = (output: string): string[] => output.split("\0").filter(Boolean);
