import { existsSync, utimesSync } from "node:fs";
import { AgentpackError, type Place } from "@agentpack/core";
import { addMark, liveMarks, removeMark } from "./marks.ts";

// Each side leaves its mark and then looks for the other's, so at least one sees the other. The collector gives way.

const HEARTBEAT_MS = 5000;
const WAIT_MS = 90_000;

const pause = () => new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 20));

/** Throws if the lease was taken from a holder that had been silent for too long. */
export type Confirm = () => void;

async function holding<T>(mark: string, work: (confirm: Confirm) => Promise<T>): Promise<T> {
  const heartbeat = setInterval(() => {
    try {
      utimesSync(mark, new Date(), new Date());
    } catch {
      // `confirm` reports a mark that is gone.
    }
  }, HEARTBEAT_MS).unref();
  try {
    return await work(() => {
      if (existsSync(mark)) return;
      throw new AgentpackError("locked", "This process lost its lease on the snapshot store.", "Try again.");
    });
  } finally {
    clearInterval(heartbeat);
    removeMark(mark);
  }
}

const busy = (what: string, pid: number) =>
  new AgentpackError(
    "locked",
    `Process ${pid} is still ${what} the snapshot store.`,
    `Try again. If process ${pid} is paused or stuck, resume it or end it.`,
  );

/** No object is collected while `work` runs. Leases nest, and do not exclude each other. A read-only pack gives none. */
export async function withLease<T>(place: Place, work: (confirm: Confirm) => Promise<T>): Promise<T> {
  let mark: string;
  try {
    mark = addMark(place, "use");
  } catch {
    return work(() => {});
  }
  return holding(mark, async (confirm) => {
    const deadline = Date.now() + WAIT_MS;
    for (let [collector] = liveMarks(place, "gc"); collector; [collector] = liveMarks(place, "gc")) {
      if (Date.now() > deadline) throw busy("collecting", collector.pid);
      await pause();
    }
    return work(confirm);
  });
}

/** Runs `work` while nobody holds a lease. Throws `locked` if no such moment comes within `waitMs`. */
export async function withoutLeases<T>(
  place: Place,
  waitMs: number,
  work: (confirm: Confirm) => Promise<T>,
): Promise<T> {
  const deadline = Date.now() + waitMs;
  for (;;) {
    const mark = addMark(place, "gc");
    const other = [...liveMarks(place, "use"), ...liveMarks(place, "gc")].find(({ path }) => path !== mark);
    if (!other) return holding(mark, work);
    removeMark(mark);
    if (Date.now() > deadline) throw busy("using", other.pid);
    await pause();
  }
}
