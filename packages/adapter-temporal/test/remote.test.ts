import { once } from "node:events";
import { existsSync, renameSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { activity, twoWorkers } from "./workers.ts";

const edit = (w, files) => async () => w.write(files);

/** Does the work while the remote goes away, so that only the push fails. */
async function withFailedPush(w, remote, ref, work, env) {
  const cutOff = async (context) => {
    await work(context);
    renameSync(remote, `${remote}.away`);
  };
  await expect(w.own(ref, cutOff, env)).rejects.toMatchObject({ type: "git-failed", nonRetryable: false });
  renameSync(`${remote}.away`, remote);
}

test("records and files go back and forth between clones, and the task closes on either", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await a.own(ref, edit(a, { "a.txt": "one\n", "new.txt": "new\n" }));
  await b.call("note", ref, { text: "from b" });
  expect([b.read("a.txt"), b.read("new.txt")]).toEqual(["one\n", "new\n"]);

  await b.own(ref, edit(b, { "a.txt": "two\n" }));
  await a.call("run", ref, { command: "grep two a.txt", family: "test" });
  expect(await a.texts(ref, "note")).toEqual(["from b"]);
  expect(await a.call("closeTask", ref)).toMatchObject({ status: "completed", verification: "passed" });
  expect((await b.call("passport", ref)).passport.status).toBe("completed");
});

test("a start and a write that are retried on another worker happen once", async () => {
  const { a, b } = await twoWorkers();
  const [start, note] = [activity({ scheduledTimestampMs: Date.UTC(2020, 0, 1) }), activity()];
  const { task } = await a.retry(start, "startTask", { title: "Once" });
  expect(task).toContain("20200101");
  for (const w of [b, a]) expect((await w.retry(start, "startTask", { title: "Once" })).task).toBe(task);
  for (const w of [a, b]) await w.retry(note, "note", { task }, { text: "once" });
  expect(await b.texts({ task }, "note")).toEqual(["once"]);
});

test("a retry that finds its key written still pushes, files included", async () => {
  const { a, b, remote } = await twoWorkers();
  const ref = await a.start();
  const env = activity();
  const work = ({ pack }) => pack.run({ command: "echo more >> a.txt" });
  await withFailedPush(a, remote, ref, work, env);
  await a.own(ref, work, env);

  await b.call("status", ref);
  expect(b.read("a.txt")).toBe("base\nmore\n");
  expect((await b.pack.listEvidence()).evidence).toHaveLength(1);
});

test("work that was never pushed gives way to the worker that redid it", async () => {
  const { a, b, remote } = await twoWorkers();
  const ref = await a.start();
  const env = activity();
  await withFailedPush(a, remote, ref, edit(a, { "a.txt": "by a\n" }), env);
  await b.own(ref, edit(b, { "a.txt": "by b\n" }), env);
  await a.call("note", ref, { text: "later" });
  await b.call("status", ref);
  expect([a.read("a.txt"), b.read("a.txt")]).toEqual(["by b\n", "by b\n"]);
});

test("a failed attempt's records travel, and its files are set aside where they can be had back", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await a.own(ref, edit(a, { "a.txt": "good\n" }));
  const failing = async ({ pack }) => {
    await pack.note({ text: "tried" });
    a.write({ "a.txt": "half\n", "junk.txt": "junk\n" });
    throw new Error("model down");
  };
  await expect(a.own(ref, failing)).rejects.toThrow("model down");
  await b.call("status", ref);
  expect([await b.texts(ref, "note"), b.read("a.txt")]).toEqual([["tried"], "good\n"]);

  await a.call("note", ref, { text: "next" });
  await b.call("status", ref);
  expect([a.read("a.txt"), b.read("a.txt"), existsSync(b.path("junk.txt"))]).toEqual(["good\n", "good\n", false]);
  const { checkpoints } = await a.pack.listCheckpoints({ all: true });
  await a.pack.restore({ checkpoint: checkpoints.findLast(({ kind }) => kind === "safety").id, write: true });
  expect(a.read("junk.txt")).toBe("junk\n");
});

test("two tasks on one worker never see or push each other's files", async () => {
  const { a, b } = await twoWorkers();
  const [x, y] = await Promise.all([a.start("X"), a.start("Y")]);
  const append = (ref, line) => a.own(ref, async () => a.write({ "a.txt": `${a.read("a.txt")}${line}\n` }));
  await Promise.all([append(x, "x1"), append(y, "y1"), append(x, "x2"), append(y, "y2")]);
  await b.call("status", x);
  expect(b.read("a.txt")).toBe("base\nx1\nx2\n");
  await b.call("status", y);
  expect(b.read("a.txt")).toBe("base\ny1\ny2\n");
});

test("a task stays blocked or verifying when it changes workers or waits for another task", async () => {
  const { a, b } = await twoWorkers();
  const [x, y] = [await a.start("X"), await a.start("Y")];
  const statusOn = async (w, ref) => (await w.call("passport", ref)).passport.status;
  await a.call("verifyTask", x);
  await a.call("blockTask", y, { reason: "Needs a person" });
  expect([await statusOn(b, x), await statusOn(b, y), await statusOn(a, x)]).toEqual([
    "verifying",
    "blocked",
    "verifying",
  ]);
  expect((await b.call("unblockTask", y)).status).toBe("active");
  expect((await b.call("verifyTask", x, { status: "failed" })).status).toBe("active");
});

test("a secret in the changes is refused, and does not stop the next activity", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  const leak = edit(a, { "a.txt": `token = "ghp_${"aB3dE6gH9".repeat(4)}"\n` });
  await expect(a.own(ref, leak)).rejects.toMatchObject({ type: "secret-in-changes", nonRetryable: true });
  await a.call("blockTask", ref, { reason: "Leaked a token" });
  expect((await b.call("passport", ref)).passport.status).toBe("blocked");
  expect(b.read("a.txt")).toBe("base\n");
});

test("of two workers that edit one file at once, the second is refused and then follows the first", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  const slower = async () => {
    await b.own(ref, edit(b, { "a.txt": "by b\n" }));
    a.write({ "a.txt": "by a\n" });
  };
  await expect(a.own(ref, slower)).rejects.toMatchObject({ type: "changes-conflict", nonRetryable: true });
  await a.call("note", ref, { text: "later" });
  await b.call("status", ref);
  expect([a.read("a.txt"), b.read("a.txt")]).toEqual(["by b\n", "by b\n"]);
});

test("two workers that edit different files at once both keep their work", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await a.own(ref, async () => {
    await b.own(ref, edit(b, { "b.txt": "by b\n" }));
    a.write({ "a.txt": "by a\n" });
  });
  for (const w of [a, b]) {
    await w.call("note", ref, { text: "later" });
    expect([w.read("a.txt"), w.read("b.txt")]).toEqual(["by a\n", "by b\n"]);
  }
});

test("a clone with someone's uncommitted work, or a moved HEAD, is left alone for another worker", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await a.call("status", ref);
  b.write({ "a.txt": "mine\n" });
  a.write({ "a.txt": "mine\n" });
  a.commit();
  for (const w of [a, b]) {
    await expect(w.call("status", ref)).rejects.toMatchObject({ type: "clone-not-ready", nonRetryable: false });
    expect(w.read("a.txt")).toBe("mine\n");
  }
});

test("a task that the remote lacks is refused", async () => {
  const { a } = await twoWorkers();
  await expect(a.call("status", { task: "task_20200101_none_aaaaaaaa" })).rejects.toMatchObject({
    type: "unknown-task",
    nonRetryable: true,
  });
});

test("a refused credential is not retried, and an outage only so often", async () => {
  const { a } = await twoWorkers();
  let status = 401;
  const server = createServer((_, response) => response.writeHead(status, { "www-authenticate": "Basic" }).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  a.git("remote", "set-url", "origin", `http://worker:wrong@127.0.0.1:${server.address().port}/shop.git`);
  const failure = (attempt) => a.retry(activity({ attempt }), "startTask", { title: "Fix" }).catch((error) => error);
  expect(await failure(1)).toMatchObject({ type: "git-failed", nonRetryable: true });
  status = 503;
  expect(await failure(19)).toMatchObject({ type: "git-failed", nonRetryable: false });
  expect(await failure(20)).toMatchObject({ type: "git-failed", nonRetryable: true });
});
