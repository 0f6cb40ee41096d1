import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";
import { tempDir } from "#kit";
import type { AgentOutput, AgentRequest } from "../../src/agent/request.ts";

export type Asked = Partial<AgentRequest> & { cwd: string };

export interface Settled {
  answer?: string;
  error?: { code?: string; message: string; hint?: string };
  outputs: AgentOutput[];
  peakMb: number;
}

export interface Driven {
  child: ChildProcess;
  /** Null if the driver was killed. */
  settled: Promise<Settled | null>;
}

let bundle: string | undefined;

/** Calls `runAgent` in a new process group that has only these variables. */
export function drive(request: Asked, env: Record<string, string>): Driven {
  bundle ??= buildSync({
    entryPoints: [fileURLToPath(new URL("driver.ts", import.meta.url))],
    tsconfig: fileURLToPath(new URL("../../../../tsconfig.base.json", import.meta.url)),
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    write: false,
  }).outputFiles[0]?.text;
  const driver = join(tempDir(), "driver.mjs");
  writeFileSync(driver, bundle ?? "");
  const child = spawn(process.execPath, [driver], { env, stdio: ["pipe", "pipe", "inherit"], detached: true });
  onTestFinished(() => void child.kill("SIGKILL"));
  const defaults = { agent: "claude", prompt: "Look around.", access: "read", env: {}, timeLimitMs: 100_000 };
  child.stdin.end(JSON.stringify({ ...defaults, ...request }));
  return { child, settled: text(child.stdout).then((output) => JSON.parse(output || "null")) };
}

/** A zombie that nobody has collected counts as ended. */
export const isRunning = (pid: number): boolean =>
  /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
