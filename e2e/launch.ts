import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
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

/** Starts the pinned client, with nothing of the user's but PATH. It must exit 0. */
export async function launch(client: Client, { cwd, home, trusted, prompt, steps, args }: Launch): Promise<Chat> {
  const model = await scriptedModel(steps);
  onTestFinished(model.close);
  const setUp = client.setUp({ url: model.url, home, trusted });
  folder(home).write(setUp.files);
  const tmp = join(home, "tmp");
  mkdirSync(tmp, { recursive: true });

  // A file, since a pipe stays open for as long as any process that the client left behind.
  const log = join(home, "output.log");
  const fd = openSync(log, "w");
  const child = spawn(join(PINNED, client.name), [...setUp.args, ...args], {
    cwd,
    env: { PATH: `${dirname(process.execPath)}:${process.env.PATH}`, HOME: home, TMPDIR: tmp, ...setUp.env },
    stdio: ["pipe", fd, fd],
    detached: true,
  });
  closeSync(fd);
  let running = true;
  onTestFinished(() => endGroup(running ? child.pid : undefined));
  // A client that dies before it reads is reported below, with its output.
  child.stdin?.on("error", () => {}).end(prompt);
  const [code, signal] = await once(child, "exit");
  running = false;
  endGroup(child.pid);

  const output = readFileSync(log, "utf8");
  if (code !== 0) throw new Error(`${client.name} ended with ${code ?? signal}\n${output}`);
  if (model.requests.length < steps.length) {
    throw new Error(`${client.name} took ${model.requests.length} of ${steps.length} steps\n${output}`);
  }
  return { requests: model.requests, output };
}
