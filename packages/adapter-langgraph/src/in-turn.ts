const queues = new Map<string, Promise<unknown>>();

/** Runs one piece of work on a task at a time. Parallel branches each read the passport, and then act on it. */
export function inTurn<Result>(task: string, work: () => Promise<Result>): Promise<Result> {
  const result = (queues.get(task) ?? Promise.resolve()).then(work);
  const forget = () => queues.get(task) === settled && queues.delete(task);
  const settled: Promise<unknown> = result.then(forget, forget);
  queues.set(task, settled);
  return result;
}
