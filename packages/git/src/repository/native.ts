import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { systemFolder } from "@agentpack/core";

// A hook's GIT_DIR or GIT_INDEX_FILE would point git at something else. Only where git and its settings live is kept.
const KEPT = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|ATTR_NOSYSTEM)$/i;
// Git knows `/dev/null` on Windows too.
const NO_SIDE_EFFECTS = ["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];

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

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  /** After this long git is ended, with the helpers that it has started. They then have no terminal. */
  timeoutMs?: number;
}

export interface GitResult {
  ok: boolean;
  /** One character per byte. */
  output: string;
  /** Why it failed, for people. */
  problem: string;
}

export const NO_GIT: GitResult = { ok: false, output: "", problem: "git is not installed, or not on PATH" };

/** Runs native git in the worktree at `root`. */
export function runGit(root: string, args: string[], { env, input, timeoutMs }: GitOptions = {}): Promise<GitResult> {
  return new Promise<GitResult>((resolve) => {
    const inGroup = timeoutMs !== undefined && process.platform !== "win32";
    const child = spawn("git", ["-C", root, ...NO_SIDE_EFFECTS, ...args], {
      cwd: systemFolder(process.env),
      env: Object.assign(environment(root), env),
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
      windowsHide: true,
      detached: inGroup,
    });
    const giveUp = () => {
      resolve({ ok: false, output: "", problem: "it did not answer in time" });
      if (inGroup && child.pid && child.exitCode === null) process.kill(-child.pid);
      else child.kill();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs).unref();
    const output: Buffer[] = [];
    const errors: Buffer[] = [];
    child.on("error", () => resolve(NO_GIT));
    child.on("close", (code) => {
      clearTimeout(timer);
      const said = Buffer.concat(errors).toString();
      const problem = /^(?:fatal|error): (.*?)\.?$/m.exec(said)?.[1] ?? `git ${args[0]} failed`;
      resolve({ ok: code === 0, output: Buffer.concat(output).toString("latin1"), problem });
    });
    child.stdout?.on("data", (chunk: Buffer) => output.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => errors.push(chunk));
    // If git stops reading, its exit code tells.
    child.stdin?.on("error", () => {}).end(input);
  }).catch(() => NO_GIT);
}

/** What native git prints, one character per byte. Null if git is missing or fails. */
export async function git(root: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string | null> {
  const { ok, output } = await runGit(root, args, { env });
  return ok ? output : null;
}

/** The records of `-z` output. */
export const records = (output: string): string[] => output.split("\0").slice(0, -1);
