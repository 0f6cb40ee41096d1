import { Context } from "@temporalio/activity";
import { toFailure } from "./failure.ts";
import { originalRun } from "./original-run.ts";

/** One try at an activity. */
export interface Attempt {
  /** The same for every attempt of the activity, on any worker, and in a retry or reset of its workflow. */
  key: string;
  signal: AbortSignal;
}

const MAX_HEARTBEAT_INTERVAL_MS = 5000;

async function keyOf(context: Context): Promise<string> {
  const { info } = context;
  const { workflowId = "" } = info.workflowExecution ?? {};
  const runId = (await originalRun(context)) ?? info.activityRunId ?? "";
  return ["temporal", workflowId, runId, info.activityId].map(encodeURIComponent).join("/");
}

/** Makes a runner under which attempts take turns, since they share one worktree. They heartbeat while they wait, too. */
export function takeTurns(): <Result>(work: (attempt: Attempt) => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return async (work) => {
    const context = Context.current();
    const signal = context.cancellationSignal;
    const interval = Math.min((context.info.heartbeatTimeoutMs || Infinity) / 3, MAX_HEARTBEAT_INTERVAL_MS);
    const timer = setInterval(() => context.heartbeat(), interval);
    const ahead = last;
    const turn = Promise.race([ahead, context.cancelled]).then(async () => {
      const key = await keyOf(context);
      signal.throwIfAborted();
      return work({ key, signal });
    });
    // One that is cancelled in the queue must not let the next past the one that is working.
    last = Promise.allSettled([ahead, turn]).then(() => undefined);
    try {
      context.heartbeat();
      return await turn;
    } catch (error) {
      throw toFailure(error, context.info.attempt);
    } finally {
      clearInterval(timer);
    }
  };
}
