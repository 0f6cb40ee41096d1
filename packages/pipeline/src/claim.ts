import { hostname } from "node:os";
import { AgentpackError, type Store } from "@agentpack/core";

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Keeps a second run off the task while this one lives. Gives the function that lets go. */
export async function claimTask(store: Store, task: string): Promise<() => Promise<void>> {
  const path = `cache/pipeline/${task}.pid`;
  await store.transact(async () => {
    const [pid, host] = (await store.readFile(path))?.split(" ") ?? [];
    if (Number(pid) > 0 && host === hostname() && isAlive(Number(pid))) {
      const hint = `Wait for it, or stop it. If that process is no pipeline, delete ${store.location}/${path}.`;
      throw new AgentpackError("locked", `Process ${pid} is already running task ${task}.`, hint);
    }
    await store.writeView(path, `${process.pid} ${hostname()}`);
  });
  return () => store.writeView(path, "");
}
