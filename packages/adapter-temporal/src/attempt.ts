import { Context } from "@temporalio/activity";
import { toFailure } from "./failure.ts";

/** One try at an activity. */
export interface Attempt {
  /** The same for every attempt of the activity, on any worker. */
  key: string;
  signal: AbortSignal;
}

const MAX_HEARTBEAT_INTERVAL_MS = 5000;

function keyOf({ info }: Context): string {
  const { workflowId = "", runId = info.activityRunId ?? "" } = info.workflowExecution ?? {};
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
    const turn = Promise.race([ahead, context.cancelled]).then(() => {
      signal.throwIfAborted();
      return work({ key: keyOf(context), signal });
    });
    // One that is cancelled in the queue must not let the next past the one that is working.
    last = Promise.allSettled([ahead, turn]).then(() => undefined);
    try {
      context.heartbeat();
      return await turn;
    } catch (error) {
      throw toFailure(error);
    } finally {
      clearInterval(timer);
    }
  };
}
