/** Gives a function that runs each piece of work once all earlier ones of its `queue` have ended, however they did. */
export function oneAtATime(): <T>(work: () => Promise<T>, queue?: string) => Promise<T> {
  const queues = new Map<string, Promise<unknown>>();
  return (work, queue = "") => {
    const result = (queues.get(queue) ?? Promise.resolve()).then(work);
    const forget = () => queues.get(queue) === settled && queues.delete(queue);
    const settled: Promise<unknown> = result.then(forget, forget);
    queues.set(queue, settled);
    return result;
  };
}
