import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { openPack, tempRepo } from "#kit";

const steps = ["One", "Two", "Three"];

async function planned(files = ["a.ts", "new.ts", "lib", "docs/*.md", "local.env"]) {
  const repo = tempRepo({ "a.ts": "one\n", "lib/b.ts": "two\n", "docs/c.md": "three\n", ".gitignore": "*.env\n" });
  repo.write({ "local.env": "A=1\n" });
  const pack = await openPack(repo);
  const { passport } = await pack.startTask({ title: "Plan" });
  await pack.setPlan({ plan: { goal: "Ship", files, steps } });
  return { repo, pack, task: passport.id };
}

test.each([
  ["a.ts", "edited"],
  ["a.ts", null],
  ["new.ts", "created"],
  ["lib/deep/c.ts", "created"],
  ["lib/b.ts", null],
  ["docs/c.md", "edited"],
  ["local.env", "edited"],
])("a plan is stale when %s is %s before the work, and stays so after it begins", async (path, content) => {
  const { repo, pack } = await planned();
  if (content) repo.write({ [path]: content });
  else repo.remove(path);
  const stale = { plan: { stale: true }, findings: [{ code: "stale-plan", message: expect.stringContaining(path) }] };
  expect(await pack.plan()).toMatchObject(stale);
  expect(await pack.updateStep({ step: 1, status: "in-progress" })).toMatchObject(stale);
  expect(await pack.updateStep({ step: 1, status: "pending" })).toMatchObject(stale);
});

test("other files, line endings and the work itself leave a plan fresh, but a new objective does not", async () => {
  const { repo, pack } = await planned();
  repo.write({ "lib2/x.ts": "x", "docs/x.txt": "x", "a.ts": "one\r\n" });
  await pack.updateStep({ step: 1, status: "in-progress" });
  repo.write({ "a.ts": "work", "lib/b.ts": "work" });
  expect(await pack.updateStep({ step: 2, status: "completed" })).toMatchObject({
    plan: { stale: false },
    findings: [],
  });
  await pack.updateTask({ objective: "Something else" });
  expect((await pack.plan()).findings[0].message).toContain("objective changed");
  expect((await pack.setPlan({ plan: { steps } })).plan.stale).toBe(false);
});

test("assigning a step does not begin the work", async () => {
  const { repo, pack } = await planned();
  await pack.updateStep({ step: 1, assign: "builder" });
  repo.write({ "a.ts": "edited" });
  expect((await pack.plan()).plan.stale).toBe(true);
});

test("two copies merge by union, and a folder that cannot be compared counts as stale", async () => {
  const { repo, pack, task } = await planned(["lib"]);
  const clone = tempRepo({ "lib/b.ts": "other\n" });
  const there = await openPack(clone, { task });
  const dir = `.agentpack/tasks/${task}`;
  cpSync(repo.path(dir), clone.path(dir), { recursive: true });
  expect((await there.plan()).findings[0].message).toContain("lib may have changed");
  await pack.updateStep({ step: 1, status: "completed" });
  await there.updateStep({ step: 1, assign: "scout" });
  const ledger = `${dir}/events.jsonl`;
  repo.write({ [ledger]: clone.read(ledger) + repo.read(ledger) });
  const { plan } = await (await openPack(repo)).plan();
  expect(plan.steps[0]).toEqual({ text: "One", status: "completed", role: "scout" });
});

test("a retried write happens once, and a closed task keeps its plan but refuses changes", async () => {
  const { repo, pack, task } = await planned();
  repo.write({ "plan.md": Buffer.from("\uFEFF1. Één\r\n2. Two\r\n", "utf16le") });
  await pack.setPlan({ path: "plan.md", key: "k" });
  await pack.updateStep({ step: 1, status: "in-progress", assign: "builder", key: "k" });
  await pack.updateStep({ step: 1, status: "completed", assign: "none" });
  repo.remove("plan.md");
  await pack.setPlan({ path: "plan.md", key: "k" });
  await pack.updateStep({ step: 1, status: "in-progress", key: "k" });
  await expect(pack.updateStep({ step: 3, status: "failed" })).rejects.toThrow("the plan has 2 steps");
  await pack.closeTask({ accept: "Done" });
  const closed = pack.with({ task });
  expect((await closed.plan()).plan.steps[0]).toEqual({ text: "Één", status: "completed", role: null });
  await expect(closed.updateStep({ step: 1, status: "failed" })).rejects.toMatchObject({ code: "task-closed" });
  await expect(closed.setPlan({ plan: { steps } })).rejects.toMatchObject({ code: "task-closed" });
});

test("a secret in a plan does not reach the ledger", async () => {
  const { repo, pack, task } = await planned();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  await pack.setPlan({ plan: { goal: secret, files: [secret], steps: [secret], risks: [secret], other: secret } });
  expect(repo.read(`.agentpack/tasks/${task}/events.jsonl`)).not.toContain("a1B2");
  expect((await pack.plan()).plan.goal).toContain("REDACTED");
});

test("the resume shows the open steps: begun ones, then the caller's, then the rest", async () => {
  const { pack } = await planned();
  const board = [
    { text: "A", status: "completed" },
    "B",
    { text: "C", role: "scout" },
    { text: "D", status: "failed" },
  ];
  await pack.setPlan({ plan: { steps: board } });
  await pack.updateTask({ objective: "Something else" });
  const { markdown } = await pack.with({ role: "scout" }).resume();
  expect(markdown).toContain(
    "Plan (1 of 4 done, stale)\n- Step 4 (failed): D\n- Step 3 (pending, scout): C\n- Step 2 (pending): B\n",
  );
  expect(markdown).toContain("the task's objective changed");
});
