import { existsSync } from "node:fs";
import { AgentpackError } from "@agentpack/core";
import { CancelledFailure } from "@temporalio/activity";
import { expect, test, vi } from "vitest";
import { tempRepo } from "#kit";
import { activity, worker } from "./workers.ts";

const node = (script) => ({ command: [process.execPath, "-e", script] });
const PATIENT = { timeout: 60_000 };

test("a retry writes nothing, and another activity, run or workflow writes again", async () => {
  const w = await worker(tempRepo());
  const ref = await w.start();
  const note = (workflowId, runId, activityId) =>
    w.retry(activity({ activityId, workflowExecution: { workflowId, runId } }), "note", ref, { text: "seen" });

  expect(await note("w", "r", "1")).toEqual(await note("w", "r", "1"));
  await note("w", "r", "2");
  await note("w", "s", "1");
  await note("x", "r", "1");
  expect(await w.texts(ref, "note")).toHaveLength(4);
});

test("a key of the caller's wins over the activity's", async () => {
  const w = await worker(tempRepo());
  const ref = await w.start();
  await w.call("note", ref, { text: "once", key: "mine" });
  await w.call("note", ref, { text: "once", key: "mine" });
  expect(await w.texts(ref, "note")).toEqual(["once"]);
});

test("each write of a wrapped activity is made once, in its role", async () => {
  const w = await worker(tempRepo());
  const ref = { ...(await w.start()), role: "scout" };
  const env = activity();
  const scout = async ({ pack }) => {
    await pack.note({ text: "first" });
    await pack.with({ chat: "c" }).note({ text: "second" });
  };
  await w.own(ref, scout, env);
  await w.own(ref, scout, env);
  expect((await w.pack.replay({ types: ["note"] })).events).toMatchObject([
    { text: "first", role: "scout", client: "temporal" },
    { text: "second", role: "scout", chat: "c" },
  ]);
});

test("refusals are not retried, and have their code as their type", async () => {
  const w = await worker(tempRepo());
  const ref = await w.start();
  const refused = (type) => ({ type, nonRetryable: true });
  await expect(w.call("note", ref, { txet: "x" })).rejects.toMatchObject(refused("invalid-input"));
  await expect(w.call("note", { task: "fix" }, { text: "x" })).rejects.toMatchObject(refused("invalid-input"));
  await expect(w.call("unblockTask", ref)).rejects.toMatchObject({
    ...refused("invalid-transition"),
    message: expect.stringContaining("Possible now"),
  });
});

test.each(["locked", "io", "git-failed", "disk-full"])("%s is retried", async (code) => {
  const w = await worker(tempRepo());
  const failing = () => Promise.reject(new AgentpackError(code, "It failed.", "Try again."));
  await expect(w.own(await w.start(), failing)).rejects.toMatchObject({ type: code, nonRetryable: false });
});

test("a write returns a receipt, and a read that is too large is refused", async () => {
  const w = await worker(tempRepo());
  const ref = await w.start();
  const ran = await w.call("run", ref, node("console.log('word '.repeat(1e5)); process.exitCode = 3"));
  expect(ran).toEqual({ id: expect.any(String), exitCode: 3, outcome: "failed" });
  const updated = await w.call("updateTask", ref, { objective: "word ".repeat(10_000) });
  expect(JSON.stringify(updated).length).toBeLessThan(200);
  await expect(w.call("passport", ref)).rejects.toMatchObject({ type: "over-limit", nonRetryable: true });
  expect((await w.call("resume", ref, { preset: "quick" })).markdown).toContain("Fix the total");
});

test("a silent command heartbeats, stops when cancelled, and is run again by the retry", async () => {
  const w = await worker(tempRepo());
  const ref = await w.start();
  const input = node("if (!fs.existsSync('began')) { fs.writeFileSync('began', ''); setInterval(() => {}, 1000) }");
  const env = activity({ activityId: "long", heartbeatTimeoutMs: 60 });
  const running = w.retry(env, "run", ref, input);
  await vi.waitUntil(() => existsSync(w.path("began")), PATIENT);
  await new Promise((resolve) => env.once("heartbeat", resolve));
  env.cancel();
  await expect(running).rejects.toBeInstanceOf(CancelledFailure);

  const again = () => w.retry(activity({ activityId: "long" }), "run", ref, input);
  const second = await again();
  expect(second.exitCode).toBe(0);
  expect(await again()).toEqual(second);
});

test("activities take turns, also when one is cancelled while it waits", async () => {
  const w = await worker(tempRepo());
  const ref = await w.start();
  const order = [];
  const waiting = activity();
  const first = w.own(ref, async ({ pack }) => {
    waiting.cancel();
    await second;
    await pack.checkpoint({ summary: "slow work" });
    order.push("first");
  });
  const second = w.own(ref, async () => order.push("second"), waiting).catch((error) => error);
  await Promise.all([first, w.own(ref, async () => order.push("third"))]);
  expect(await second).toBeInstanceOf(CancelledFailure);
  expect(order).toEqual(["first", "third"]);
});

test("a retry that runs another command gets that command's result", async () => {
  const w = await worker(tempRepo());
  const [ref, env] = [await w.start(), activity()];
  const outcomeOf = (command) =>
    w.own(ref, async ({ pack }) => (await pack.run({ command, family: "test" })).evidence.outcome, env);
  expect([await outcomeOf("true"), await outcomeOf("false")]).toEqual(["passed", "failed"]);
});

test("a retry keeps what it says differently, and writes the rest once in any order", async () => {
  const w = await worker(tempRepo());
  const [ref, env] = [await w.start(), activity()];
  const say =
    (...texts) =>
    async ({ pack }) => {
      for (const text of texts) await pack.note({ text });
    };
  await w.own(ref, say("same", "same", "first"), env);
  await w.own(ref, say("second", "same", "same"), env);
  expect(await w.texts(ref, "note")).toEqual(["same", "same", "first", "second"]);
});

test("a retry's checkpoint is a new one only if the files differ", async () => {
  const w = await worker(tempRepo());
  const [ref, env] = [await w.start(), activity()];
  const save = async (text) => {
    w.write({ "a.txt": text });
    return (await w.retry(env, "checkpoint", ref, { summary: "Done" })).id;
  };
  const first = await save("one");
  expect(await save("one")).toBe(first);
  expect(await save("two")).not.toBe(first);
});
