import { expect, test } from "vitest";
import { createPack, memoryStore, memoryWorkspace } from "../index.ts";

const ACTIONS = {
  park: (pack) => pack.parkTask(),
  switch: (pack, id) => pack.switchTask({ id }),
  block: (pack) => pack.blockTask({ reason: "Waiting" }),
  unblock: (pack) => pack.unblockTask(),
  verify: (pack) => pack.verifyTask(),
  fail: (pack) => pack.verifyTask({ status: "failed" }),
  close: (pack) => pack.closeTask(),
  abandon: (pack) => pack.abandonTask(),
  reopen: (pack, id) => pack.reopenTask({ id }),
};

const REACHED_BY = {
  active: null,
  parked: "park",
  blocked: "block",
  verifying: "verify",
  completed: "close",
  abandoned: "abandon",
};

// Written out apart from the product's table, so that a slip in either shows.
const ALLOWED = {
  active: { park: "parked", block: "blocked", verify: "verifying", close: "completed", abandon: "abandoned" },
  parked: { switch: "active", abandon: "abandoned" },
  blocked: { switch: "active", unblock: "active", abandon: "abandoned" },
  verifying: { park: "parked", block: "blocked", fail: "active", close: "completed", abandon: "abandoned" },
  completed: { reopen: "active" },
  abandoned: { reopen: "active" },
};

const pairs = Object.keys(ALLOWED).flatMap((status) => Object.keys(ACTIONS).map((action) => [status, action]));

test.each(pairs)("a task that is %s answers %s by the table", async (status, action) => {
  const root = createPack({ store: memoryStore(), workspace: memoryWorkspace({}) });
  const { id } = (await root.startTask({ title: "Walk" })).passport;
  const pack = root.with({ task: id });
  await ACTIONS[REACHED_BY[status]]?.(pack, id);
  const before = await pack.replay();

  const outcome = await ACTIONS[action](pack, id).catch((error) => error);
  const expected = ALLOWED[status][action];
  expect((await pack.passport()).passport.status).toBe(expected ?? status);
  const current = (await root.listTasks()).tasks[0].current;
  expect(current).toBe(["active", "blocked", "verifying"].includes(expected ?? status));
  if (expected) return;
  const possible = Object.keys(ALLOWED[status]);
  expect(outcome.code).toBe(possible.includes("reopen") ? "task-closed" : "invalid-transition");
  for (const other of possible) expect(outcome.hint).toContain(other === "fail" ? "--status failed" : `task ${other}`);
  expect(await pack.replay()).toEqual(before);
});

test("a verifying task is blocked by way of active, and its verification is no longer pending", async () => {
  const pack = createPack({ store: memoryStore(), workspace: memoryWorkspace({}) });
  await pack.startTask({ title: "Walk" });
  await pack.verifyTask();
  const { passport } = await pack.blockTask({ reason: "Needs a key" });
  expect(passport).toMatchObject({ blockedReason: "Needs a key", verification: { status: "unknown" } });
  expect((await pack.replay({ types: ["task-moved"] })).events.map(({ to }) => to)).toEqual([
    "verifying",
    "open",
    "blocked",
  ]);
});

test("a keyed move that clears the pointer can be retried", async () => {
  const pack = createPack({ store: memoryStore(), workspace: memoryWorkspace({}) });
  await pack.startTask({ title: "First" });
  const parked = await pack.parkTask({ key: "k" });
  await pack.startTask({ title: "Second" });
  expect((await pack.parkTask({ key: "k" })).passport.id).toBe(parked.passport.id);
  expect((await pack.passport()).passport).toMatchObject({ title: "Second", status: "active" });
});
