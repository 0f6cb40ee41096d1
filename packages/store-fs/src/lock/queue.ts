/** The callers in this process that want one lock. Only the first competes with other processes. */
interface Queue {
  turns: (() => void)[];
  /** When the lock last changed hands. A wait times out only while it does not. */
  movedAt: number;
}

export interface Turn {
  /** Resolves false if the time ran out before this caller came first. */
  reached: Promise<boolean>;
  remainingMs(): number;
  moved(): void;
  leave(): void;
}

const queues = new Map<string, Queue>();
const now = (): number => process.uptime() * 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function joinQueue(lock: string, timeoutMs: number): Turn {
  const queue = queues.get(lock) ?? { turns: [], movedAt: 0 };
  queues.set(lock, queue);
  const since = now();
  const remainingMs = () => Math.max(since, queue.movedAt) + timeoutMs - now();
  let timer: NodeJS.Timeout | undefined;
  let wake = () => {};

  const reached = new Promise<boolean>((resolve) => {
    wake = () => {
      clearTimeout(timer);
      resolve(true);
    };
    const watch = () => {
      if (remainingMs() <= 0) resolve(false);
      else timer = setTimeout(watch, Math.min(remainingMs(), LONGEST_TIMER_MS));
    };
    if (queue.turns.push(wake) === 1) wake();
    else watch();
  });

  return {
    reached,
    remainingMs,
    moved() {
      queue.movedAt = now();
    },
    leave() {
      queue.turns.splice(queue.turns.indexOf(wake), 1);
      if (queue.turns[0]) queue.turns[0]();
      else queues.delete(lock);
    },
  };
}
