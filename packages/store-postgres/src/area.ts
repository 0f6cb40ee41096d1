import type { LedgerEvent, LedgerPage } from "@agentpack/core";
import { eventJson, insidePack } from "@agentpack/core/internal";
import type { Query } from "./database.ts";

interface Row {
  ledger: string;
  id: string;
  body: string;
}

/** All of it is one statement, and so one transaction. */
interface Writes {
  /** A ledger whose rows go first. */
  clear?: string;
  rows?: Row[];
  files?: { path: string; text: string }[];
  /** The files can be rebuilt, so the write does not wait for the disk. */
  views?: boolean;
  pointers?: Record<string, string | null>;
}

const OURS = "project = $1 and area = $2";

const WRITE = `
  with cleared as (delete from agentpack.events where ${OURS} and ledger = $3),
  added as (
    insert into agentpack.events (project, area, ledger, id, body)
    select $1, $2, ledger, id, body from unnest($4::text[], $5::text[], $6::text[]) with ordinality as e(ledger, id, body, at)
    order by at),
  saved as (
    insert into agentpack.files select $1, $2, path, body, $9 from unnest($7::text[], $8::bytea[]) as f(path, body)
    on conflict (project, area, path) do update set body = excluded.body, is_view = excluded.is_view),
  pointed as (
    insert into agentpack.worktrees select $1, name, task from unnest($10::text[], $11::text[]) as w(name, task)
    on conflict (project, name) do update set task = excluded.task)
  select case when $9 then set_config('synchronous_commit', 'off', true) end`;

// It steps from ledger to ledger in the index, where `distinct` would read every event.
const LEDGERS = `
  with recursive found(ledger) as (
    select min(ledger) from agentpack.events where ${OURS}
    union all
    select (select min(ledger) from agentpack.events where ${OURS} and ledger > found.ledger) from found where ledger is not null)
  select ledger from found where ledger is not null`;

export const rowOf = (ledger: string, event: LedgerEvent): Row => ({ ledger, id: event.id, body: eventJson(event) });

/** The ledgers and files of one project's pack, or of its chats. The repository's own ledger has the empty name. */
export function areaOf(query: Query, project: string, name: "pack" | "chats") {
  const ask = <Result>(text: string, ...values: unknown[]) => query<Result>(text, [project, name, ...values]);

  const rowsFrom = (ledger: string, n = "0", limit: number | null = null) =>
    ask<Row & { n: string }>(
      `select n, ledger, id, body from agentpack.events where ${OURS} and ledger = $3 and n >= $4 order by n limit $5`,
      ...[ledger, n, limit],
    );

  /** A cursor is the number of the last row read. A rewrite gives all rows new ones, so that no earlier cursor fits. */
  async function read(ledger: string, cursor?: string, limit = Number.POSITIVE_INFINITY): Promise<LedgerPage> {
    const after = cursor !== undefined && /^\d{1,18}$/.test(cursor) ? cursor : undefined;
    const most = Math.max(1, limit);
    const rows = await rowsFrom(ledger, after, Number.isFinite(most) ? most + 2 : null);
    if (after && after !== "0" && rows.shift()?.n !== after) return read(ledger, undefined, limit);
    const page = rows.slice(0, most);
    const events = page.map(({ body }) => JSON.parse(body));
    const more = rows.length > page.length && { more: true };
    return { events, cursor: page.at(-1)?.n ?? after ?? "0", fromStart: !after, damaged: [], ...more };
  }

  return {
    read,
    rowsFrom,
    ledgers: async () => (await ask<Row>(LEDGERS)).map(({ ledger }) => ledger),
    async find(ledger: string, prefix: string): Promise<LedgerEvent[]> {
      // A range, which the index serves also in a prepared statement.
      const text = `select body, n from agentpack.events where ${OURS} and ledger = $3 and id >= $4 and id < $5`;
      const rows = prefix.includes("\0")
        ? []
        : await ask<Row & { n: string }>(text, ledger, prefix, `${prefix}\u{10ffff}`);
      return rows.sort((a, b) => Number(a.n) - Number(b.n)).map(({ body }) => JSON.parse(body));
    },
    files: () => ask<{ path: string; is_view: boolean }>(`select path, is_view from agentpack.files where ${OURS}`),
    async readFile(path: string): Promise<string | null> {
      const [row] = await ask<{ body: Buffer }>(
        `select body from agentpack.files where ${OURS} and path = $3`,
        insidePack(path),
      );
      return row?.body.toString() ?? null;
    },
    remove: (path: string) => ask(`delete from agentpack.files where ${OURS} and path = $3`, path),
    /** Replaces a file's text, durably, and keeps what kind it is. */
    edit: (path: string, text: string) =>
      ask(`update agentpack.files set body = $4 where ${OURS} and path = $3`, path, Buffer.from(text)),
    async write({ clear, rows = [], files = [], views = false, pointers = {} }: Writes): Promise<void> {
      const texts = new Map(files.map(({ path, text }) => [insidePack(path), Buffer.from(text)]));
      const events = (["ledger", "id", "body"] as const).map((column) => rows.map((row) => row[column]));
      const saved = [[...texts.keys()], [...texts.values()], views];
      await ask(WRITE, clear, ...events, ...saved, Object.keys(pointers), Object.values(pointers));
    },
  };
}

export type Area = ReturnType<typeof areaOf>;
