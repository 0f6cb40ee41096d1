import { AgentpackError } from "@agentpack/core";

/** The work under way, one piece for each session. */
export interface Running {
  /** Refuses a session that is busy. */
  run<T>(sessionId: string, work: (stop: AbortController) => Promise<T>): Promise<T>;
  /** Resolves once the work has unwound. */
  stop(sessionId: string): Promise<void>;
  /** Later work is stopped from its start. */
  stopAll(): Promise<void>;
}

export function createRunning(): Running {
  const busy = new Map<string, { controller: AbortController; done: Promise<unknown> }>();
  let closing = false;

  async function stop(sessionId: string): Promise<void> {
    const work = busy.get(sessionId);
    work?.controller.abort();
    await work?.done.catch(() => {});
  }

  return {
    async run(sessionId, work) {
      if (busy.has(sessionId)) {
        const hint = "Wait for it to end, or cancel it.";
        throw new AgentpackError("task-in-progress", "This session is still working on a prompt.", hint);
      }
      const controller = new AbortController();
      if (closing) controller.abort();
      const done = work(controller).finally(() => busy.delete(sessionId));
      busy.set(sessionId, { controller, done });
      return done;
    },
    stop,
    async stopAll() {
      closing = true;
      await Promise.all([...busy.keys()].map(stop));
    },
  };
}
