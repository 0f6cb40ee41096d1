import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { folder } from "#kit";
import type { Client } from "./clients/client.ts";
import type { Step } from "./model/replies.ts";
import { scriptedModel } from "./model/server.ts";

export const PINNED = fileURLToPath(new URL("node_modules/.bin", import.meta.url));

export interface Launch {
  cwd: string;
  /** The scratch HOME. TMPDIR is inside it. */
  home: string;
  /** The folders that the user has trusted in the client. */
  trusted: string[];
  prompt: string;
  steps: Step[];
  args: string[];
  /** The client is killed as soon as this file exists. */
  killAt?: string;
  env?: Record<string, string>;
}

export interface Chat {
  /** What reached the model, one JSON text for each step. */
  requests: string[];
  output: string;
}

function endGroup(pid: number | undefined) {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** Writes the client's settings, and keeps what a global install or a plugin has added to them. */
function settle(home: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    const old = existsSync(join(home, path)) ? folder(home).read(path) : "";
    const kept = /^(# agentpack:start|\[(?:marketplaces|plugins)\.)[\s\S]*/m.exec(old)?.[0] ?? "";
    const settings = () => ({ ...JSON.parse(old.replace(/^\/\/.*/gm, "") || "{}"), ...JSON.parse(text) });
    folder(home).write({ [path]: path.endsWith(".toml") ? `${text}${kept}` : JSON.stringify(settings()) });
  }
}

/** Starts the pinned client, with nothing of the user's but PATH. It must exit 0, unless it is cut off. */
export async function launch(client: Client, given: Launch): Promise<Chat> {
  const { cwd, home, trusted, prompt, steps, args, killAt } = given;
  const model = await scriptedModel(steps, () => endGroup(child.pid));
  onTestFinished(model.close);
  const setUp = client.setUp({ url: model.url, home, trusted });
  settle(home, setUp.files);
  const tmp = join(home, "tmp");
  mkdirSync(tmp, { recursive: true });

  // A file, since a pipe stays open for as long as any process that the client left behind.
  const log = join(home, "output.log");
  const fd = openSync(log, "w");
  const child = spawn(join(PINNED, client.name), [...setUp.args, ...args], {
    cwd,
    env: {
      PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
      HOME: home,
      TMPDIR: tmp,
      ...setUp.env,
      ...given.env,
    },
    stdio: ["pipe", fd, fd],
    detached: true,
  });
  closeSync(fd);
  let running = true;
  onTestFinished(() => endGroup(running ? child.pid : undefined));
  // A client that dies before it reads is reported below, with its output.
  child.stdin?.on("error", () => {}).end(prompt);
  const watch = setInterval(() => killAt && existsSync(killAt) && endGroup(child.pid), 50);
  const [code, signal] = await once(child, "exit").finally(() => clearInterval(watch));
  running = false;
  endGroup(child.pid);

  const output = readFileSync(log, "utf8");
  const cutOff = killAt || steps.some(({ kill, limit }) => kill || limit);
  if (code !== 0 && !cutOff) throw new Error(`${client.name} ended with ${code ?? signal}\n${output}`);
  if (model.requests.length < steps.length) {
    throw new Error(`${client.name} took ${model.requests.length} of ${steps.length} steps\n${output}`);
  }
  return { requests: model.requests, output };
}
