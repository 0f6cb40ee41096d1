import { spawn } from "node:child_process";
import { devNull } from "node:os";
import { dirname } from "node:path";

// A hook's GIT_DIR or GIT_INDEX_FILE would point git at something else. Only where git and its settings live is kept.
const KEPT = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|ATTR_NOSYSTEM)$/i;
const NO_SIDE_EFFECTS = ["-c", "core.fsmonitor=", "-c", `core.hooksPath=${devNull}`];

function environment(root: string): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {};
  for (const name of Object.keys(process.env)) {
    if (!/^GIT_/i.test(name) || KEPT.test(name)) env[name] = process.env[name];
  }
  env.GIT_OPTIONAL_LOCKS = "0";
  env.GIT_NO_LAZY_FETCH = "1";
  env.GIT_TERMINAL_PROMPT = "0";
  // A broken `.git` must fail, not hand over to a repository further up.
  env.GIT_CEILING_DIRECTORIES = dirname(root);
  return env;
}

/** What native git prints in the worktree at `root`, one character per byte. Null if git is missing or fails. */
export function git(root: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string | null> {
  return new Promise<string | null>((resolve) => {
    const child = spawn("git", ["-C", root, ...NO_SIDE_EFFECTS, ...args], {
      env: Object.assign(environment(root), env),
      stdio: ["ignore", "pipe", "ignore"],
      windowsHide: true,
    });
    const chunks: Buffer[] = [];
    child.on("error", () => resolve(null));
    child.on("close", (code) => resolve(code === 0 ? Buffer.concat(chunks).toString("latin1") : null));
    child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  }).catch(() => null);
}

/** The records of `-z` output. */
export const records = (output: string): string[] => output.split("\0").slice(0, -1);
