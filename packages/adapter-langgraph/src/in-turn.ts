import { oneAtATime } from "@agentpack/core/internal";

const queued = oneAtATime();

/** Runs one piece of work on a task at a time. Parallel branches each read the passport, and then act on it. */
export const inTurn = <Result>(task: string, work: () => Promise<Result>): Promise<Result> => queued(work, task);
