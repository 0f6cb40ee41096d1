import { AgentpackError, type Place } from "@agentpack/core";
import { packLock } from "@agentpack/store-fs";

// Users share the lock and the collector holds it. Each then looks for the other, and the collector gives way.

const WAIT_MS = 90_000;

const leases = (place: Place) => packLock(place.packDir, "shadow.git/leases");
const pause = () => new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 20));

/** Throws if the lease was taken from a holder that had been silent for too long. */
export type Confirm = () => void;

const busy = (what: string, holder: string) =>
  new AgentpackError(
    "locked",
    `The snapshot store is still being ${what} by ${holder}.`,
    `Try again. If ${holder} is paused or stuck, resume it or end it.`,
  );

/** No object is collected while `work` runs. Leases nest, and do not exclude each other. A read-only pack gives none. */
export async function withLease<T>(place: Place, work: (confirm: Confirm) => Promise<T>): Promise<T> {
  const lock = leases(place);
  let share: ReturnType<typeof lock.share>;
  try {
    share = lock.share();
  } catch {
    return work(() => {});
  }
  try {
    const deadline = Date.now() + WAIT_MS;
    for (let collector = lock.holder(); collector; collector = lock.holder()) {
      if (Date.now() > deadline) throw busy("collected", collector);
      await pause();
    }
    return await work(share.confirm);
  } finally {
    share.release();
  }
}

/** Runs `work` while nobody holds a lease. Throws `locked` if no such moment comes within `waitMs`. */
export async function withoutLeases<T>(
  place: Place,
  waitMs: number,
  work: (confirm: Confirm) => Promise<T>,
): Promise<T> {
  const lock = leases(place);
  for (const deadline = Date.now() + waitMs; ; await pause()) {
    const outcome = await lock.hold(
      { waitMs: Math.max(0, deadline - Date.now()), busy: (holder) => busy("collected", holder) },
      async (confirm) => lock.shares()[0] ?? { result: await work(confirm) },
    );
    if ("result" in outcome) return outcome.result;
    if (Date.now() > deadline) throw busy("used", outcome.holder);
  }
}

/** Runs `work` as the only collector. Unlike `withoutLeases`, it holds up no checkpoint. */
export const asCollector = <T>(place: Place, waitMs: number, work: (confirm: Confirm) => Promise<T>): Promise<T> =>
  packLock(place.packDir, "shadow.git/collector").hold({ waitMs, busy: (holder) => busy("collected", holder) }, work);
