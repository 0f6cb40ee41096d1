import { resolve } from "node:path";
import { AgentpackError, type Happening, type Pack, type Place, type Store } from "@agentpack/core";
import type { HookReply } from "./dialect.ts";
import { readEvent } from "./event.ts";
import { deliverable } from "./held.ts";
import { startDir } from "./start-dir.ts";

// All counted from the start of the process, which is how long the agent has waited.
const SLOW_WORK_MS = 1500;
const GIVE_UP_MS = 2000;
/** For noting what was skipped, which may itself wait for a lock. */
const GRACE_MS = 300;

/** What a hook needs of the program that runs it. */
export interface HookHost {
  /** Stands in where an event names no folder. */
  cwd: string;
  stdin(): string;
  open(dir: string): Promise<{ pack: Pack; place: Place; store: Store }>;
}

const SKIPPED: Record<Happening["type"], string> = {
  start: "the resume at the start of a chat",
  request: "noting a request",
  read: "the records about a file that was read",
  "before-edit": "the gate before an edit",
  "after-edit": "the checkpoint after an edit",
  "before-command": "the fingerprint before a command",
  "after-command": "the evidence of a command",
  todos: "noting a to-do list",
  stop: "the audit of a last message",
  commit: "noting a commit",
  skipped: "noting what was skipped",
};

const LATE = Symbol("late");
const elapsedMs = () => process.uptime() * 1000;

function within<T>(ms: number, work: Promise<T>): Promise<T | typeof LATE> {
  return new Promise((done, fail) => {
    const timer = setTimeout(done, Math.max(ms, GRACE_MS), LATE);
    work.then(done, fail).finally(() => clearTimeout(timer));
  });
}

/** Leaves a failure in the pack's log, where there is a pack. Never fails itself. */
export async function reportHookError(client: string, error: unknown, host: HookHost): Promise<void> {
  try {
    const [{ logError }, { place, store }] = await Promise.all([import("./error-log.ts"), host.open(host.cwd)]);
    await logError(place, store, client, error);
  } catch {
    // There is nowhere left to say it, and the agent must go on.
  }
}

/** Answers one event of a client, and never fails. Work may still be pending afterwards, so the caller must exit. */
export async function runHook(name: string, host: HookHost): Promise<HookReply> {
  let [client, cwd] = [name, host.cwd];
  try {
    const event = await readEvent(name, host.stdin);
    if (!event) return {};
    const { chat, happening } = event;
    client = event.client;
    cwd = resolve(cwd, event.cwd ?? ".", event.dir ?? ".");
    const opened = await host.open(cwd);
    const { place, store } = opened;
    const began = event.cwdMoves ? await startDir(happening, place, store) : null;
    const pack = (began && began !== place.cwd ? await host.open(began) : opened).pack.with({ client, chat });
    const timeLimitMs = Math.max(0, Math.round(SLOW_WORK_MS - elapsedMs()));
    const advice = await within(GIVE_UP_MS - elapsedMs(), pack.observe({ happening, timeLimitMs }));
    if (advice !== LATE) {
      const now = await deliverable(advice, event, { store, packDir: place.packDir });
      return Object.keys(now).length > 0 ? event.reply(now) : {};
    }
    const what = SKIPPED[happening.type];
    if ((await within(GRACE_MS, pack.observe({ happening: { type: "skipped", what } }))) !== LATE) return {};
    throw new AgentpackError("locked", `Out of time, the hook skipped ${what}.`, "Run: agentpack doctor");
  } catch (error) {
    await reportHookError(client, error, { ...host, cwd });
    return {};
  }
}
