import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { activity, twoWorkers } from "./workers.ts";

const stateOn = async (w, ref) => {
  const { status, verification } = (await w.call("passport", ref)).passport;
  return [status, verification.status, existsSync(w.path("work.txt")) ? w.read("work.txt") : null];
};

const finish =
  (w, text, after = async (_) => {}) =>
  async ({ pack }) => {
    w.write({ "work.txt": text });
    await pack.run({ command: "test -f work.txt", family: "test" });
    expect((await pack.closeTask()).passport).toMatchObject({
      status: "completed",
      verification: { status: "passed" },
    });
    await after(pack);
  };
const blip = () => Promise.reject(new Error("blip"));

test.each([
  ["a", "second"],
  ["b", "first"],
])("a failed attempt's close is dropped, and the retry on %s closes with its files", async (name, text) => {
  const workers = await twoWorkers();
  const { a, b } = workers;
  const [ref, env] = [await a.start(), activity()];
  await expect(a.own(ref, finish(a, "first", blip), env)).rejects.toThrow("blip");
  expect(await stateOn(b, ref)).toEqual(["active", "unknown", null]);
  await workers[name].own(ref, finish(workers[name], text), env);
  for (const w of [a, b]) expect(await stateOn(w, ref)).toEqual(["completed", "passed", text]);
});

test.each([
  ["secret-in-changes", null, ({ a }) => finish(a, `token = "ghp_${"aB3dE6gH9".repeat(4)}"\n`)],
  ["unverified", null, ({ a }) => finish(a, "tested", async () => a.write({ "work.txt": "untested" }))],
  [
    "changes-conflict",
    "b",
    ({ a, b }, ref) => finish(a, "a", () => b.own(ref, async () => b.write({ "work.txt": "b" }))),
  ],
])("a close that meets %s reaches no clone, even with a later push", async (type, left, work) => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await expect(a.own(ref, work({ a, b }, ref))).rejects.toMatchObject({ type });
  await a.call("note", ref, { text: "later" });
  expect(await stateOn(b, ref)).toEqual(["active", "unknown", left]);
});

test("a failed attempt's pass, lane and step are dropped, and its other records kept", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await a.call("setPlan", ref, { plan: { steps: [{ title: "Write it" }] } });
  const work = async ({ pack }) => {
    await pack.updateStep({ step: 1, status: "completed" });
    await pack.setRole({ role: "builder", status: "done", summary: "Built" });
    await pack.verifyTask({ status: "passed" });
    await pack.note({ text: "kept" });
    await blip();
  };
  await expect(a.own(ref, work)).rejects.toThrow("blip");
  expect(await stateOn(b, ref)).toEqual(["active", "unknown", null]);
  const { events } = await b.pack.replay({ types: ["plan-step", "task-role", "note"] });
  expect(events.map(({ type }) => type)).toEqual(["note"]);
});

test("a task whose work is in a nested repository is not closed", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await a.call("run", ref, { command: "git init -q sub && echo z > sub/z" });
  await expect(a.own(ref, finish(a, "done"))).rejects.toMatchObject({ type: "unverified" });
  expect(await stateOn(b, ref)).toEqual(["active", "unknown", "done"]);
});

test("a close that went around the activity's pack takes the failed attempt's files with it", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await expect(a.own(ref, () => finish(a, "done", blip)({ pack: a.pack }))).rejects.toThrow("blip");
  expect(await stateOn(b, ref)).toEqual(["completed", "passed", "done"]);
});

test("a completed task takes no more edits", async () => {
  const { a, b } = await twoWorkers();
  const ref = await a.start();
  await a.own(ref, finish(a, "tested"));
  await expect(a.own(ref, async () => a.write({ "work.txt": "late" }))).rejects.toMatchObject({ type: "task-closed" });
  expect(await stateOn(b, ref)).toEqual(["completed", "passed", "tested"]);
});
