import type { CommandLine } from "./batch.ts";
import { type Family, familyOf, type System } from "./family.ts";

export interface Job extends CommandLine {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Removed at the end. */
  scratch: string;
  /** The name of a variable that only this job's processes have. */
  mark: string;
}

/** How the agent ended. `error` is the reason that it did not start. */
export interface Ending {
  code?: number | null;
  signal?: string | null;
  error?: string;
}

export type Report = { pid: number } | { ending: Ending };

/**
 * The agent's parent. It ends the agent's whole family when the agent exits or the channel to the pipeline closes,
 * which it does even when the pipeline is killed. It runs as source text, and may use nothing from outside itself.
 */
function watchdog(system: System, find: typeof familyOf): void {
  let family: Family | undefined;
  let scratch: string | undefined;
  let finishing = false;
  const report = (message: Report) => new Promise((resolve) => process.send?.(message, undefined, {}, resolve));

  async function finish(ending?: Ending): Promise<void> {
    if (finishing) return;
    finishing = true;
    await family?.end();
    if (scratch) system.fs.rmSync(scratch, { recursive: true, force: true });
    if (ending) await report({ ending });
    process.exit(0);
  }

  for (const event of ["disconnect", "SIGTERM", "SIGINT", "SIGHUP"]) process.on(event, () => finish());
  process.once("message", (job: Job) => {
    scratch = job.scratch;
    const failed = (error: NodeJS.ErrnoException) => finish({ error: error.code ?? error.message });
    try {
      const agent = system.childProcess.spawn(job.program, job.args, {
        cwd: job.cwd,
        env: { ...job.env, [job.mark]: "1" },
        stdio: "inherit",
        detached: process.platform !== "win32",
        windowsHide: true,
        windowsVerbatimArguments: job.verbatim ?? false,
      });
      agent.on("error", failed).on("exit", (code, signal) => finish({ code, signal }));
      if (!agent.pid) return;
      family = find(system, agent.pid, job.mark);
      setInterval(family.watch, 500);
      void report({ pid: agent.pid });
    } catch (error) {
      void failed(error as Error);
    }
  });
}

/** For Node's `-e`. As text it needs no file of its own, so it works wherever this module is bundled. */
export const WATCHDOG: string = `(${watchdog})({ fs: require("node:fs"), childProcess: require("node:child_process") }, ${familyOf})`;
