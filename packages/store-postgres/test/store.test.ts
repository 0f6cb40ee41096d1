import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { followChat } from "@agentpack/core";
import { storeContract } from "@agentpack/core/testing";
import { openPack, packOptions } from "@agentpack/node";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { cleanEnv, folder, tempDir, tempRepo } from "#kit";
import { POSTGRES, startPostgres } from "../../../scripts/postgres.mjs";
import { twoWorkers } from "../../adapter-temporal/test/workers.ts";
import { postgresStore } from "../src/index.ts";

const WRITER = fileURLToPath(new URL("writer.mjs", import.meta.url));
const PATIENT = { timeout: 100_000, interval: 10 };

describe.skipIf(!POSTGRES && !process.env.CI)("on a real PostgreSQL", () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server?.stop());

  const shared = (more = {}) => {
    const options = { url: server.url, project: randomUUID(), ...more };
    return { store: (place) => postgresStore(place, options) };
  };
  const storeOf = async (options) => (await packOptions(tempDir(), options)).store;
  async function sql(text, url = server.url) {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }
  async function newDatabase(name) {
    await sql(`create database ${name}`);
    return server.url.replace(/postgres$/, name);
  }

  for (const { name, run } of storeContract) test(name, () => run(() => storeOf(shared())));

  test("another machine has the task and its chat, and forgetting there leaves none of the words", async () => {
    const [options, a, b] = [shared(), tempRepo(), tempRepo()];
    const [here, there] = [await openPack(a.root, options), await openPack(b.root, options)];
    const { passport } = await here.startTask({ title: "Fix the double charge" });
    const { event } = await here.recordDecision({ text: "Keep the zanzibar key on the order" });
    const chat = followChat(here, { client: "sdk", chat: "one", onError: expect.unreachable });
    await chat.begin("Never touch the quagga table");
    await chat.end("Understood.");

    await there.switchTask({ id: passport.id });
    expect((await there.resume()).markdown).toMatch(/zanzibar.*quagga|quagga.*zanzibar/s);
    expect((await (await openPack(tempDir(), shared())).listTasks()).tasks).toEqual([]);
    for (const id of [event.id, "one"]) await there.forget({ id, write: true });
    expect((await here.with({ task: passport.id }).resume()).markdown).not.toMatch(/zanzibar|quagga/);
    const all = "select body from agentpack.events union all select encode(body, 'escape') from agentpack.files";
    expect(JSON.stringify(await sql(all))).not.toMatch(/zanzibar|quagga/);
    expect(a.json("task", "list").tasks).toEqual([]);
  });

  test("the folder's settings apply, and a secret that they name later is taken out", async () => {
    const repo = tempRepo();
    const pack = await openPack(repo.root, shared());
    await pack.startTask({ title: "Rotate", nextActions: ["Revoke okapi-4417"] });
    await pack.observe({ happening: { type: "request", text: "The key is okapi-4417" } });
    repo.ok("config", "set", "redactPatterns", "okapi-\\d+");
    expect((await pack.scanSecrets()).ok).toBe(false);
    expect(await pack.redactSecrets({ write: true })).toMatchObject({ ok: true, remaining: [] });
    expect(JSON.stringify(await sql("select body from agentpack.events"))).not.toContain("okapi");
    expect((await pack.resume()).markdown).toContain("Revoke [REDACTED]");

    const other = tempRepo();
    other.ok("init");
    await pack.addRoot({ dir: other.root });
    expect(repo.ok("config", "get", "roots")).toContain("repo");
  });

  test("a wrong password, a later schema and a held lock each have their own error", async () => {
    const wrong = await storeOf(shared({ url: server.url.replace("scratch-password", "guessed") }));
    await expect(wrong.tasks()).rejects.toMatchObject({ code: "invalid-config" });
    expect(wrong.location).not.toContain("guessed");

    const url = await newDatabase("later");
    await sql("create schema agentpack; create table agentpack.migrations as select 99 as version", url);
    await expect((await storeOf(shared({ url }))).tasks()).rejects.toMatchObject({ code: "newer-pack" });

    // Another spelling of the URL has a pool of its own, as another process would.
    const holder = await storeOf(shared({ project: "held" }));
    const waiter = await storeOf(shared({ project: "held", url: `${server.url}?`, lockTimeoutMs: 50 }));
    await holder.transact(() => expect(waiter.transact(async () => {})).rejects.toMatchObject({ code: "locked" }));
  });

  test("a writer that has lost its connection, and so its lock, cannot commit", async () => {
    const store = await storeOf(shared());
    const late = store.transact(async (transaction) => {
      await sql("select pg_terminate_backend(pid, 5000) from pg_locks where locktype = 'advisory'");
      await transaction.commit({ files: [{ path: "late", text: "" }] });
    });
    await expect(late).rejects.toMatchObject({ code: "io" });
    expect(await store.transact(() => store.readFile("late"))).toBeNull();
  });

  test("Temporal workers with a clone each take turns at one task, and at two", async () => {
    const { a, b } = await twoWorkers(shared());
    const ref = await a.start();
    await a.own(ref, async () => a.write({ "a.txt": "one\n", "new.txt": "new\n" }));
    await b.own(ref, async () => b.write({ "b.txt": "two\n" }));
    expect([b.read("a.txt"), b.read("new.txt")]).toEqual(["one\n", "new\n"]);
    expect((await b.call("report", ref)).markdown).toMatch(/a\.txt.*b\.txt.*new\.txt/s);

    const other = await b.start("Another task");
    await a.own(other, async () => a.write({ "other.txt": "" }));
    expect(a.git("status", "--short")).toBe("?? other.txt");
    await a.call("run", ref, { command: "grep two b.txt", family: "test" });
    await a.call("verifyTask", ref);
    expect(await b.call("closeTask", ref)).toMatchObject({ status: "completed", verification: "passed" });
    expect(b.git("status", "--short")).not.toContain("other.txt");
  });

  test("8 writers, some killed, and a crash of the server lose and double no acknowledged write", async () => {
    const [COUNT, url, home] = [40, await newDatabase("crowd"), folder(tempDir())];
    home.ok("init");
    const lines = [];
    const acknowledged = () => lines.filter((line) => /^w\d \d+$/.test(line));
    function start(name) {
      const args = [WRITER, url, "shop", name, `${COUNT}`];
      const child = spawn(process.execPath, args, { cwd: home.root, env: cleanEnv(), stdio: ["pipe", "pipe", 2] });
      onTestFinished(() => void child.kill("SIGKILL"));
      createInterface(child.stdout).on("line", (line) => lines.push(line));
      return { child, go: () => child.stdin.write("\n"), ended: once(child, "close") };
    }
    // They also create the schema, all at once.
    const writers = Array.from({ length: 8 }, (_, at) => start(`w${at}`));
    await vi.waitUntil(() => lines.length === 8, PATIENT);
    for (const { go } of writers) go();
    await vi.waitUntil(() => acknowledged().length >= 30, PATIENT);
    for (const { child } of writers.slice(0, 3)) child.kill("SIGKILL");
    await vi.waitUntil(() => acknowledged().length >= 80, PATIENT);
    await server.crash();
    await vi.waitUntil(() => lines.includes("failed"), PATIENT);
    await server.start();
    // One of the killed begins again, with the same keys.
    const again = start("w0");
    again.go();
    for (const { ended } of [...writers.slice(3), again]) expect(await ended).toEqual([0, null]);

    const { events } = await (await storeOf(shared({ url, project: "shop" }))).read(null);
    const texts = events.map(({ text }) => text);
    expect(texts).toEqual(expect.arrayContaining(acknowledged()));
    expect(new Set(texts).size).toBe(texts.length);
    expect(texts.filter((text) => !/^w[12] /.test(text))).toHaveLength(6 * COUNT);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, at) => at + 1));
  });
});
