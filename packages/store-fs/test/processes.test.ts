import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { fsStore } from "../src/index.ts";
import { changeFor, TASK } from "./changes.ts";
import { contents, ids, packIn, useWriter } from "./kit.ts";

const start = useWriter();
const longAgo = new Date(Date.now() - 60_000);
const tokenOf = (pack) => pack.path(".agentpack/lock", readdirSync(pack.path(".agentpack/lock"))[0]);

/** Checks that each `wide` change is there whole or not at all, and returns the ids of those that are. */
async function wholeChanges({ store }) {
  const [own, task] = [await store.read(null), await store.read(TASK)];
  const last = ids(own).at(-1) ?? null;
  expect([own.damaged, task.damaged]).toEqual([[], []]);
  expect(ids(task)).toEqual(ids(own).flatMap((id) => [`${id}-a`, `${id}-b`]));
  expect(await store.tasks()).toEqual(last ? [TASK] : []);
  expect(await store.current()).toBe(last && `task_${last}`);
  expect(await store.readFile("exports/last.txt")).toBe(last);
  if (last) expect(await store.find(TASK, `${last}-`)).toHaveLength(2);
  return ids(own);
}

describe("many writers", () => {
  test("8 processes and 50 pipelined calls keep every write, while a reader follows and the cache is deleted", async () => {
    const pack = await packIn();
    const kinds = ["line", "wide", "evidence", "line"];
    const writers = Array.from({ length: 8 }, (_, n) =>
      start(pack, { name: `w${n}`, count: 50, kind: kinds[n % 4], size: n * 900 }),
    );
    await writers[0].spoke;
    const own = Array.from({ length: 50 }, (_, n) =>
      fsStore(pack.place).transact(async (transaction) => {
        const seq = (await pack.store.read(null)).events.length + 1;
        await transaction.commit(changeFor("line", `own-${n}`, seq));
        return [`own-${n}`];
      }),
    );
    let running = true;
    const all = Promise.all([...writers.map(({ done }) => done), ...own]).finally(() => {
      running = false;
    });

    const followed = new Set();
    let { cursor } = await pack.store.read("task_none");
    for (let more = true; more; await sleep(1)) {
      more = running;
      const page = await pack.store.read(null, cursor);
      expect(page.damaged).toEqual([]);
      for (const id of ids(page)) followed.add(id);
      cursor = page.cursor;
      await pack.store.writeView("cache/view.json", "{}");
      rmSync(pack.path(".agentpack/cache"), { recursive: true });
    }

    const acknowledged = (await all).flat().sort();
    const page = await pack.store.read(null);
    expect(acknowledged).toHaveLength(450);
    expect(ids(page).sort()).toEqual(acknowledged);
    expect([...followed].sort()).toEqual(acknowledged);
    expect(page.events.map(({ seq }) => seq)).toEqual(acknowledged.map((_, n) => n + 1));
  });

  test("six inits at once make one pack and one ignore entry", async () => {
    const repo = tempRepo();
    const said = await Promise.all(Array.from({ length: 6 }, () => start(repo, { init: true, count: 0 }).done));
    expect(said.flat().sort()).toEqual(["false", "false", "false", "false", "false", "true"]);
    expect(repo.read(".gitignore")).toBe(".agentpack/\n");
    expect(repo.read(".git/info/exclude").match(/agentpack/g)).toHaveLength(1);
  });
});

describe("kill -9", () => {
  test("before each step of a wide change leaves all of it or none, before and after recovery", async () => {
    const outcomes = new Set();
    for (let step = 1; ; step++) {
      const pack = await packIn();
      if ((await start(pack, { kind: "wide", signalAt: step }).done).length > 0) break;
      const seen = await wholeChanges(pack);
      outcomes.add(seen.length);
      await pack.store.transact(async () => {});
      expect(await wholeChanges(pack)).toEqual(seen);
      expect(readdirSync(pack.path(".agentpack/tmp"))).toEqual([]);
      expect(existsSync(pack.path(".agentpack/journal.json"))).toBe(false);
    }
    expect([...outcomes]).toEqual([0, 1]);
  });

  test("at random moments, also during recovery, loses no acknowledged write", async () => {
    const pack = await packIn();
    for (let round = 0; round < 8; round++) {
      const writers = ["a", "b"].map((name) => start(pack, { name: name + round, kind: "wide", count: 1e6 }));
      await Promise.any(writers.map(({ spoke }) => spoke));
      for (const { child } of writers) await sleep(Math.random() * 15).then(() => child.kill("SIGKILL"));
      const acknowledged = (await Promise.all(writers.map(({ done }) => done))).flat();
      await start(pack, { name: `r${round}`, kind: "wide", signalAt: 3 + round }).done;
      expect(await wholeChanges(pack)).toEqual(expect.arrayContaining(acknowledged));
    }
    await pack.add("last", "wide");
    expect((await wholeChanges(pack)).at(-1)).toBe("last");
  });
});

describe("the lock", () => {
  test("of a paused holder is never stolen, and the wait ends by naming it", async () => {
    const pack = await packIn(undefined, { lockTimeoutMs: 200 });
    const { child, spoke, done } = start(pack, { hold: true });
    await spoke;
    child.kill("SIGSTOP");
    utimesSync(tokenOf(pack), longAgo, longAgo);
    const refusal = { code: "locked", message: expect.stringContaining(`process ${child.pid} `) };
    await Promise.all(["a", "b", "c"].map((id) => expect(pack.add(id)).rejects.toMatchObject(refusal)));
    child.kill("SIGCONT");
    child.stdin.end();
    expect(await done).toEqual(["holding", "w-0"]);
    expect(ids(await pack.store.read(null))).toEqual(["w-0"]);
  });

  test("passes over a paused waiter", async () => {
    const pack = await packIn();
    await pack.store.transact(async () => {
      const { child } = start(pack, {});
      await expect.poll(() => readdirSync(pack.path(".agentpack/tmp")), { timeout: 60_000 }).toHaveLength(1);
      child.kill("SIGSTOP");
    });
    await pack.add("next");
    expect(ids(await pack.store.read(null))).toEqual(["next"]);
  });

  test.runIf(process.platform === "linux")("of a zombie is taken over", async () => {
    const pack = await packIn(undefined, { lockTimeoutMs: 5000 });
    // The parent becomes `sleep`, which never collects its child.
    await start(pack, { hold: true }, 'exec 3<&0; "$@" <&3 & exec sleep 100').spoke;
    const pid = Number(readdirSync(pack.path(".agentpack/lock"))[0].split("_")[1]);
    process.kill(pid, "SIGKILL");
    await pack.add("next");
    expect(existsSync(`/proc/${pid}`)).toBe(true);
  });

  test.runIf(process.platform === "linux")("of a dead process whose pid was reused is taken over", async () => {
    const pack = await packIn(undefined, { lockTimeoutMs: 200 });
    const token = await pack.store.transact(async () => readdirSync(pack.path(".agentpack/lock"))[0]);
    pack.write({ [`.agentpack/lock/${token.split("_").with(2, "1").join("_")}`]: "" });
    await pack.add("next");
    expect(ids(await pack.store.read(null))).toEqual(["next"]);
  });

  test("of another host stands until its heartbeat stops", async () => {
    const pack = await packIn(undefined, { lockTimeoutMs: 100 });
    pack.write({ ".agentpack/lock/a_99999999_1_elsewhere_builder_a.1": "" });
    await expect(pack.add("a")).rejects.toThrow("process 99999999 on builder");
    utimesSync(tokenOf(pack), longAgo, longAgo);
    await pack.add("b");
    expect(ids(await pack.store.read(null))).toEqual(["b"]);
  });

  test("that was copied with the project does not block the copy for good", async () => {
    const pack = await packIn();
    const copy = folder(tempDir());
    await pack.store.transact(async () => cpSync(pack.root, copy.root, { recursive: true }));
    utimesSync(tokenOf(copy), longAgo, longAgo);
    const { add, store } = await packIn(copy);
    await add("a");
    expect(ids(await store.read(null))).toEqual(["a"]);
  });

  test.each(["line", "wide"])("once lost stops a %s commit", async (kind) => {
    const pack = await packIn();
    const write = pack.store.transact((transaction) => {
      rmSync(tokenOf(pack));
      return transaction.commit(changeFor(kind, "a"));
    });
    await expect(write).rejects.toMatchObject({ code: "locked" });
    expect(await wholeChanges(pack)).toEqual([]);
  });

  test("ends a nested transaction with an error, not a hang", async () => {
    const pack = await packIn(undefined, { lockTimeoutMs: 50 });
    await expect(pack.store.transact(() => pack.add("a"))).rejects.toThrow(`process ${process.pid} `);
  });

  test("refuses no one while it keeps changing hands", async () => {
    const { store } = await packIn(undefined, { lockTimeoutMs: 1000 });
    const results = await Promise.all(Array.from({ length: 30 }, () => store.transact(() => sleep(40, "done"))));
    expect(results).toEqual(Array(30).fill("done"));
  });

  test("keeps a reader from calling a line torn while it is being written", async () => {
    const pack = await packIn();
    const { child, spoke, done } = start(pack, { hold: true });
    await spoke;
    writeFileSync(pack.ledger, '{"id":"half');
    const first = await pack.store.read(null);
    expect(first.damaged).toEqual([]);
    child.kill("SIGKILL");
    await done;
    expect((await pack.store.read(null, first.cursor)).damaged).toMatchObject([{ line: 1 }]);
  });
});

describe("a pack that cannot be written", () => {
  test.each(["line", "evidence", "wide"])("rolls a %s change back when the disk fills mid-write", async (kind) => {
    const pack = await packIn();
    await pack.commit(changeFor("line", "first", 1, 7000));
    const before = contents(pack.root);
    // 16 blocks of 512 bytes: the journal fits, the ledger does not.
    const { done } = start(pack, { kind, size: 2000 }, 'export POSIXLY_CORRECT=1; ulimit -f 16; exec "$@"');
    expect(await done).toEqual(["error disk-full"]);
    expect(contents(pack.root)).toEqual(before);
  });

  test("is read without write access, and refuses writes as read-only", async () => {
    const pack = await packIn();
    await pack.add("a");
    spawnSync("chmod", ["-R", "a=rX", pack.root]);
    onTestFinished(() => void spawnSync("chmod", ["-R", "u+w", pack.root]));
    const { done } = start(pack, { uid: process.getuid() || 65534 });
    expect(await done).toEqual(["read 1", "error read-only"]);
  });

  test("rolls a change back when only one of its folders is read-only", async () => {
    const pack = await packIn();
    mkdirSync(pack.path(".agentpack/exports"));
    spawnSync("chmod", ["-R", "a+rwX", pack.root]);
    chmodSync(pack.path(".agentpack/exports"), 0o555);
    const before = contents(pack.root);
    const { done } = start(pack, { kind: "wide", uid: process.getuid() || 65534 });
    expect(await done).toEqual(["read 0", "error read-only"]);
    expect(contents(pack.root)).toEqual(before);
  });
});
