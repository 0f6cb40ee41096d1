import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { BIN, cleanEnv } from "#kit";

const PRELOAD = fileURLToPath(new URL("preload.cjs", import.meta.url));

export type Fault = "crash" | "full";

export interface Run {
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
  /** The file operations up to the fault, such as `rename .agentpack/journal.json`. */
  operations: string[];
  /** How many of them were places for this kind of fault. */
  points: number;
  /** The operation that the fault struck, unless the command ended first. */
  struck: string | undefined;
}

/** Runs the built command with a fault at its `at`th file operation, or the first that matches. At 0 it only counts. */
export async function inject(root: string, args: string[], fault: Fault, at: number | RegExp): Promise<Run> {
  const child = spawn(process.execPath, ["--require", PRELOAD, BIN, "--json", ...args], {
    cwd: root,
    env: cleanEnv({ FAULT: fault, FAULT_AT: String(at) }),
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream)));
  const [[code, signal], [stdout, stderr, trace]] = await Promise.all([once(child, "close"), outputs]);
  const lines = trace.split("\n").slice(0, -1);
  return {
    code,
    signal,
    stdout,
    stderr,
    operations: lines.map((line) => line.slice(2)),
    points: lines.filter((line) => !line.startsWith("-")).length,
    struck: lines.find((line) => line.startsWith("!"))?.slice(2),
  };
}
