import { AgentpackError } from "../../base/error.ts";
import { eventProblem, type LedgerEvent } from "../../model/events/all.ts";
import type { Change, LedgerId, Store } from "../../model/ports/store.ts";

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

const isInside = (path: string): boolean => path.split("/").every((name) => !/^[. ]*$|[\\:\p{Cc}]/u.test(name));

function checkPath(path: string): void {
  if (isInside(path)) return;
  const hint = 'Give a path relative to the pack, with "/" and without "..".';
  throw new AgentpackError("outside-worktree", `${JSON.stringify(path)} is not a path inside the pack.`, hint);
}

// Events are kept as text, so that callers share no object with the store and get back what a file would give.
const parse = (line: string): LedgerEvent => JSON.parse(line);

function toLine(event: LedgerEvent): string {
  const line = JSON.stringify(event);
  const problem = eventProblem(parse(line));
  if (!problem) return line;
  throw new AgentpackError("invalid-input", `This event cannot be stored: ${problem}.`, "Correct it and try again.");
}

/** A `Store` that lasts as long as the object does, for tests and for embedding. */
export function memoryStore({ config, worktree = ".", root = "/project" }: MemoryStoreOptions = {}): Store {
  const ledgers = new Map<LedgerId, string[]>();
  const pointers = new Map<string, string | null>([[worktree, null]]);
  const files = new Map([["config.json", JSON.stringify({ ...DEFAULTS, ...config }, null, 2)]]);
  let queue: Promise<unknown> = Promise.resolve();

  function apply(change: Change): void {
    const appends = (change.append ?? []).map(({ ledger, events }) => ({ ledger, lines: events.map(toLine) }));
    for (const { path } of change.files ?? []) checkPath(path);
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
    async readFile(path) {
      checkPath(path);
      return files.get(path) ?? null;
    },
    async writeView(path, text) {
      if (isInside(path)) files.set(path, text);
    },
    transact(work) {
      const result = queue.then(async () => {
        let open = true;
        try {
          return await work({
            async commit(change) {
              if (!open) throw new Error("A transaction commits at most once, before it ends.");
              open = false;
              apply(change);
            },
          });
        } finally {
          open = false;
        }
      });
      queue = result.catch(() => {});
      return result;
    },
  };
}
