import { existsSync, rmdirSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { AgentpackError } from "@agentpack/core";
import { attempt, explained } from "../disk/errors.ts";
import { LOCK } from "../layout.ts";
import { evictDead, HEARTBEAT_MS, liveToken, lockedError, newToken } from "./holder.ts";
import { joinQueue, type Turn } from "./queue.ts";
import { discardTicket, drawTicket, redeem, touch, waitersAhead } from "./ticket.ts";

export const LOCK_TIMEOUT_MS = 30_000;

const heldHere = new Set<string>();

/** Whether a write may be under way at this moment. Our own writes are synchronous, so they never are. */
export function othersMayBeWriting(packDir: string): boolean {
  const token = liveToken(packDir);
  return token !== undefined && !heldHere.has(token);
}

async function acquire(packDir: string, turn: Turn, timeoutMs: number): Promise<string> {
  const token = explained("write", packDir, () => newToken(packDir));
  let ticket: string | undefined;
  let holder: string | undefined;

  /** Zero once the lock is ours, else how long to sleep. */
  const tryOnce = (): number => {
    if (ticket && existsSync(ticket)) touch(join(ticket, token));
    else ticket = drawTicket(packDir, token);
    const ahead = waitersAhead(ticket);
    if (ahead === 0 && redeem(packDir, ticket)) return 0;
    const seen = evictDead(packDir);
    if (!seen && ahead === 0 && redeem(packDir, ticket)) return 0;
    if (holder && seen !== holder) turn.moved();
    holder = seen;
    if (turn.remainingMs() <= 0) throw lockedError(packDir, timeoutMs);
    const stalledMs = timeoutMs - turn.remainingMs();
    return Math.min(25, 1 + ahead + (stalledMs > 100 ? 10 : 0));
  };

  try {
    for (;;) {
      const pause = explained("write", packDir, tryOnce);
      if (pause === 0) return token;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  } catch (error) {
    if (ticket) discardTicket(ticket);
    throw error;
  }
}

/** Runs `work` as the pack's only writer. It must call `confirm` just before it writes. */
export async function withLock<T>(
  packDir: string,
  timeoutMs: number,
  work: (confirm: () => void) => Promise<T>,
): Promise<T> {
  const turn = joinQueue(packDir, timeoutMs);
  try {
    if (!(await turn.reached)) throw lockedError(packDir, timeoutMs);
    const token = await acquire(packDir, turn, timeoutMs);
    const path = join(packDir, LOCK, token);
    // For processes on another host or in another container, which cannot probe this one.
    const heartbeat = setInterval(() => attempt(() => touch(path)), HEARTBEAT_MS).unref();
    heldHere.add(token);
    try {
      return await work(() => {
        // Also a heartbeat, so that the write which follows has the whole allowance of silence.
        attempt(() => touch(path));
        if (existsSync(path)) return;
        const message = `This process lost its lock on ${packDir}, so this write was not made.`;
        throw new AgentpackError("locked", message, "Run the command again.");
      });
    } finally {
      clearInterval(heartbeat);
      heldHere.delete(token);
      attempt(() => unlinkSync(path));
      attempt(() => rmdirSync(dirname(path)));
      turn.moved();
    }
  } finally {
    turn.leave();
  }
}
