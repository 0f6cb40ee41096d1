import { attempt } from "../../base/error.ts";
import { oneAtATime } from "../../base/one-at-a-time.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { Change, LedgerId, Store } from "../../model/ports/store.ts";
import { commitOnce, eventJson, insidePack } from "../../model/store-rules.ts";

/** The settings and place that a `memoryStore` reports. */
export interface MemoryStoreOptions {
  /** Settings to lay over those of a new pack. */
  config?: Record<string, unknown>;
  /** The worktree's name; `.` by default. */
  worktree?: string;
  /** The worktree's path; `/project` by default. */
  root?: string;
}

const DEFAULTS = { packFormat: 1, projectName: "project", defaultBudget: 4000, redactions: [], gateMode: "warn" };

// Events are kept as text, so that callers share no object with the store and get back what a file would give.
const parse = (line: string): LedgerEvent => JSON.parse(line);

/** A `Store` that lasts as long as the object does, for tests and for embedding. */
export function memoryStore({ config, worktree = ".", root = "/project" }: MemoryStoreOptions = {}): Store {
  const ledgers = new Map<LedgerId, string[]>();
  const pointers = new Map<string, string | null>([[worktree, null]]);
  const files = new Map([["config.json", JSON.stringify({ ...DEFAULTS, ...config }, null, 2)]]);
  const inTurn = oneAtATime();

  function apply(change: Change): void {
    const appends = (change.append ?? []).map(({ ledger, events }) => ({ ledger, lines: events.map(eventJson) }));
    for (const { path } of change.files ?? []) insidePack(path);
    for (const { ledger, lines } of appends) {
      const kept = ledgers.get(ledger) ?? [];
      for (const line of lines) kept.push(line);
      if (kept.length > 0) ledgers.set(ledger, kept);
    }
    for (const [name, task] of Object.entries(change.pointers ?? {})) pointers.set(name, task);
    for (const { path, text } of change.files ?? []) files.set(path, text);
  }

  return {
    location: "memory",
    worktree,
    config: async () => JSON.parse(files.get("config.json") ?? "{}"),
    tasks: async () => [...ledgers.keys()].filter((id) => id !== null),
    current: async () => pointers.get(worktree) ?? null,
    worktrees: async () =>
      [...pointers]
        .map(([name, current]) => ({ name, path: name === worktree ? root : null, current }))
        .filter(({ path, current }) => path !== null || current !== null),
    async read(ledger, cursor = "", limit = Number.POSITIVE_INFINITY) {
      const lines = ledgers.get(ledger) ?? [];
      const fits = /^\d+$/.test(cursor) && Number(cursor) <= lines.length;
      const start = fits ? Number(cursor) : 0;
      const end = Math.min(lines.length, start + Math.max(1, limit));
      const page = { events: lines.slice(start, end).map(parse), cursor: String(end), fromStart: !fits, damaged: [] };
      return end < lines.length ? { ...page, more: true } : page;
    },
    find: async (ledger, prefix) => (ledgers.get(ledger) ?? []).map(parse).filter(({ id }) => id.startsWith(prefix)),
    readFile: async (path) => files.get(insidePack(path)) ?? null,
    writeView: async (path, text) => void attempt(() => files.set(insidePack(path), text)),
    transact: (work) => inTurn(() => commitOnce(work, async (change) => apply(change))),
  };
}
