import { existsSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { AgentpackError } from "@agentpack/core";
import { attempt } from "@agentpack/core/internal";
import { explained } from "../disk/errors.ts";
import { LOCK, packPath } from "../layout.ts";
import { evict, HEARTBEAT_MS, holderOf, liveTokens, newToken } from "./holder.ts";
import { joinQueue, type Turn } from "./queue.ts";
import { discardTicket, drawTicket, redeem, touch, waitersAhead } from "./ticket.ts";

export const LOCK_TIMEOUT_MS = 30_000;

const heldHere = new Set<string>();

/** Whether a write may be under way at this moment. Our own writes are synchronous, so they never are. */
export function othersMayBeWriting(packDir: string): boolean {
  const [token] = liveTokens(packDir, LOCK);
  return token !== undefined && !heldHere.has(token);
}

async function acquire(
  packDir: string,
  lock: string,
  turn: Turn,
  timeoutMs: number,
  refusal: () => Error,
): Promise<string> {
  const token = explained("write", packDir, () => newToken(packDir));
  let ticket: string | undefined;
  let holder: string | undefined;

  /** Zero once the lock is ours, else how long to sleep. */
  const tryOnce = (): number => {
    if (ticket && existsSync(ticket)) touch(join(ticket, token));
    else ticket = drawTicket(packDir, lock, token);
    const ahead = waitersAhead(ticket);
    if (ahead === 0 && redeem(ticket, packPath(packDir, lock))) return 0;
    const [seen] = liveTokens(packDir, lock, evict);
    if (!seen && ahead === 0 && redeem(ticket, packPath(packDir, lock))) return 0;
    if (holder && seen !== holder) turn.moved();
    holder = seen;
    if (turn.remainingMs() <= 0) throw refusal();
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

/** Keeps a token fresh, for processes on another host or in another container, which cannot probe this one. */
export function keepAlive(packDir: string, path: string): { confirm(): void; release(): void } {
  const heartbeat = setInterval(() => attempt(() => touch(path)), HEARTBEAT_MS).unref();
  return {
    confirm() {
      // Also a heartbeat, so that the write which follows has the whole allowance of silence.
      attempt(() => touch(path));
      if (existsSync(path)) return;
      const message = `This process lost its lock on ${packDir}, so this write was not made.`;
      throw new AgentpackError("locked", message, "Run the command again.");
    },
    release() {
      clearInterval(heartbeat);
      attempt(() => unlinkSync(path));
    },
  };
}

const packIsBusy = (packDir: string, timeoutMs: number) => (holder: string) =>
  new AgentpackError(
    "locked",
    `The pack at ${packDir} is locked by ${holder}. Waited ${timeoutMs / 1000} s; this write was not made.`,
    `Try again. If ${holder} is paused or stuck, resume it or end it: its lock is then taken over.`,
  );

/** Runs `work` as the only holder of a lock, by default the writers'. It must call `confirm` just before it writes. */
export async function withLock<T>(
  packDir: string,
  timeoutMs: number,
  work: (confirm: () => void) => Promise<T>,
  { lock, busy } = { lock: LOCK, busy: packIsBusy(packDir, timeoutMs) },
): Promise<T> {
  const refusal = () => busy(holderOf(liveTokens(packDir, lock)[0]));
  const turn = joinQueue(join(packDir, lock), timeoutMs);
  try {
    if (!(await turn.reached)) throw refusal();
    const token = await acquire(packDir, lock, turn, timeoutMs, refusal);
    const { confirm, release } = keepAlive(packDir, join(packDir, lock, token));
    heldHere.add(token);
    try {
      return await work(confirm);
    } finally {
      heldHere.delete(token);
      release();
      attempt(() => rmdirSync(join(packDir, lock)));
      turn.moved();
    }
  } finally {
    turn.leave();
  }
}
