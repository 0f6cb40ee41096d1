import { AsyncLocalStorage } from "node:async_hooks";
import { AgentpackError, type ErrorCode } from "@agentpack/core";
import { oneAtATime } from "@agentpack/core/internal";
import pg from "pg";
import { MIGRATE, MIGRATIONS } from "./schema.ts";

export type Query = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

interface Database {
  /** The server and the database, without any password. */
  name: string;
  /** Under a lock, it uses the connection that holds the lock. */
  query: Query;
  /** Runs `work` while nobody else holds the lock. Its `query` fails once the lock is lost, so it alone may write. */
  locked<T>(lock: string, timeoutMs: number, work: (query: Query) => Promise<T>): Promise<T>;
}

/** By the start of their SQLSTATE. Any other failure may pass. */
const FAILURES: [RegExp, ErrorCode, string][] = [
  [/^55P03/, "locked", "Another writer holds the project's lock. `pg_locks` shows which."],
  [/^(?:28|3D)/, "invalid-config", "Check the user, the password and the database in the store's `url`."],
  [/^(?:42501|25006)/, "read-only", "Connect to the primary, as a user who may create and write the schema agentpack."],
  [/^53100/, "disk-full", "Free some space on the database's disk."],
];

// Without keepalives, a machine that vanishes would hold its lock for two hours.
const LOCK = `select set_config('lock_timeout', $2, true), set_config('tcp_keepalives_idle', '10', false),
  set_config('tcp_keepalives_interval', '3', false), set_config('tcp_keepalives_count', '3', false),
  pg_advisory_lock(hashtextextended($1, 0))`;

function connect(url: string): Database {
  const config = { connectionString: url, allowExitOnIdle: true, keepAlive: true, connectionTimeoutMillis: 30_000 };
  const { host, port, database } = new pg.Client(config);
  const name = `postgres://${host}:${port}/${database}`;
  // A connection that breaks fails its next query, which says so.
  const pool = new pg.Pool(config).on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const held = new AsyncLocalStorage<{ query?: Query }>();
  const inTurn = oneAtATime();
  const prepared = new Map<string, string>();
  let ready: Promise<void> | undefined;

  function fail(cause: Error & { code?: string }): never {
    if (cause instanceof AgentpackError) throw cause;
    // The driver notices a missing password itself.
    const state = cause.message.startsWith("SASL") ? "28" : (cause.code ?? "");
    const hint = "Check that the server is up. A write may have gone through, so repeat it with the same key.";
    const [, code = "io", next = hint] = FAILURES.find(([states]) => states.test(state)) ?? [];
    throw new AgentpackError(code, `${name}: ${cause.message || cause.code}.`, next, { cause });
  }

  const queryOn =
    (target: pg.Pool | pg.PoolClient): Query =>
    async (text, values) => {
      if (!prepared.has(text)) prepared.set(text, `agentpack-${prepared.size}`);
      return (await target.query({ name: prepared.get(text), text, values }).catch(fail)).rows;
    };

  async function migrate(): Promise<void> {
    const { rows } = await pool
      .query("select max(version) as version from agentpack.migrations")
      .catch((error) => (error.code === "42P01" ? { rows: [] } : fail(error)));
    const version = rows[0]?.version ?? 0;
    if (version < MIGRATIONS.length) await pool.query(MIGRATE).catch(fail);
    if (version <= MIGRATIONS.length) return;
    const message = `${name} has version ${version} of the schema, and this release knows ${MIGRATIONS.length}.`;
    throw new AgentpackError("newer-pack", message, "Upgrade @agentpack/store-postgres.");
  }

  function whenReady(): Promise<void> {
    ready ??= migrate().catch((error) => {
      ready = undefined;
      throw error;
    });
    return ready;
  }

  async function holding<T>(lock: string, timeoutMs: number, work: (query: Query) => Promise<T>): Promise<T> {
    await whenReady();
    const client = await pool.connect().catch(fail);
    const send: Query = (text, values) => inTurn(() => queryOn(client)(text, values), `connection of ${lock}`);
    // Work that outlasts the lock reads through the pool again, and cannot write.
    const holder: { query?: Query } = { query: send };
    const guarded: Query = async (text, values) =>
      holder.query ? send(text, values) : Promise.reject(new Error("The transaction has ended."));
    try {
      await send(LOCK, [lock, `${timeoutMs}ms`]);
      return await held.run(holder, () => work(guarded));
    } finally {
      holder.query = undefined;
      // Closing the connection frees the lock too.
      await send("select pg_advisory_unlock_all()").then(() => client.release(), client.release);
    }
  }

  return {
    name,
    async query(text, values) {
      await whenReady();
      return (held.getStore()?.query ?? queryOn(pool))(text, values);
    },
    // Those who wait in this process take no connection each.
    locked: (lock, timeoutMs, work) => inTurn(() => holding(lock, timeoutMs, work), lock),
  };
}

const databases = new Map<string, Database>();

/** All stores on one URL share a pool. It closes idle connections, and keeps no process alive. */
export function databaseAt(url: string): Database {
  const database = databases.get(url) ?? connect(url);
  databases.set(url, database);
  return database;
}
