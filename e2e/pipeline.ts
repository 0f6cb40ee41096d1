import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { PipelineEvent, Result } from "../packages/pipeline/src/events.ts";
import type { Machine } from "./machine.ts";
import type { Project } from "./project.ts";

const BIN = fileURLToPath(new URL("../packages/pipeline/dist/bin.js", import.meta.url));

export interface Run {
  /** The exit code, or the signal that left no time for one. */
  code: number | string;
  task: string;
  stages: string[];
  /** The result, or the error. */
  last: Result;
  output: string;
}

/** Starts the built `agentpack-pipeline --json`, with only the machine's variables. */
export function startPipeline(
  repo: Project,
  { env }: Machine,
  ...args: string[]
): { child: ChildProcess; ended: Promise<Run> } {
  const child = spawn(process.execPath, [BIN, "--json", ...args], {
    cwd: repo.root,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]).then(
    ([stdout, stderr, [code, signal]]) => {
      const events: PipelineEvent[] = stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      return {
        code: code ?? signal,
        task: events.find((event) => event.type === "task")?.task ?? "",
        stages: events.flatMap((event) => (event.type === "stage-start" ? event.stage : [])),
        last: events.at(-1) as Result,
        output: stdout + stderr,
      };
    },
  );
  return { child, ended };
}

/** The ids of the processes that work in the repository or in a worktree beside it. */
export function processesIn({ root }: Project): string[] {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/cwd`).startsWith(dirname(root));
    } catch {
      return false;
    }
  });
}
