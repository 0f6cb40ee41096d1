import * as childProcess from "node:child_process";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { familyOf } from "./family.ts";
import { type Ending, type Job, type Report, WATCHDOG } from "./watchdog.ts";

const DRAIN_MS = 2000;

interface Streams {
  stdin: string;
  onStdout(text: string): void;
  onStderr(text: string): void;
}

/** Runs a program under a watchdog until it ends or `stop` fires. When this resolves, no process of it is left. */
export async function supervise(job: Omit<Job, "mark">, streams: Streams, stop: AbortSignal): Promise<Ending> {
  const mark = `AGENTPACK_RUN_${randomBytes(8).toString("hex").toUpperCase()}`;
  const { PATH, SystemRoot, LD_LIBRARY_PATH, ELECTRON_RUN_AS_NODE } = process.env;
  // Detached, so that a signal to our whole process group leaves it to clean up.
  const child = childProcess.spawn(process.execPath, ["-e", WATCHDOG], {
    env: { PATH, SystemRoot, LD_LIBRARY_PATH, ELECTRON_RUN_AS_NODE },
    stdio: ["pipe", "pipe", "pipe", "ipc"],
    detached: true,
    windowsHide: true,
  });
  let pid: number | undefined;
  let ending: Ending | undefined;
  child.on("message", (report: Report) => {
    if ("pid" in report) pid = report.pid;
    else ending = report.ending;
  });
  const exited = new Promise<Ending>((resolve) => {
    child.on("exit", (code, signal) => resolve({ code: code || null, signal: signal ?? (code ? null : "a signal") }));
    child.on("error", (error: NodeJS.ErrnoException) => resolve({ error: error.code ?? error.message }));
  });
  if (!child.pid) return exited;

  const closed = new Promise((resolve) => child.on("close", resolve));
  child.stdout?.setEncoding("utf8").on("data", streams.onStdout);
  child.stderr?.setEncoding("utf8").on("data", streams.onStderr);
  // An agent that exits before it reads is judged by how it ended.
  child.stdin?.on("error", () => {}).end(streams.stdin);
  child.send({ ...job, mark } satisfies Job, () => {});
  const hangUp = () => child.connected && child.disconnect();
  stop.addEventListener("abort", hangUp);

  const own = await exited;
  stop.removeEventListener("abort", hangUp);
  // The watchdog itself was killed, so its work falls to us.
  if (child.exitCode !== 0) await familyOf({ fs, childProcess }, pid ?? child.pid, mark).end();
  // What is left in the pipes is read, but a process beyond our reach may hold them open for ever.
  let timer: NodeJS.Timeout | undefined;
  const drained = new Promise((resolve) => {
    timer = setTimeout(() => setImmediate(resolve), stop.aborted ? 0 : DRAIN_MS);
  });
  await Promise.race([closed, drained]);
  clearTimeout(timer);
  for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe?.destroy();
  return ending ?? own;
}
