import { expect, test } from "vitest";
import { createPack, memoryStore, memoryWorkspace } from "../index.ts";

const inMemory = (options = {}) => createPack({ store: memoryStore(), workspace: memoryWorkspace({}), ...options });
const resumeAs = async (pack, role) => (await pack.with({ role }).resume()).markdown;

test("a note waits in its role's resume until it is retracted or the lane is done", async () => {
  const pack = inMemory();
  await pack.startTask({ title: "Team" });
  const first = await pack.with({ role: "builder" }).note({ text: "Look at refunds", to: "reviewer" });
  await pack.note({ text: "Mind the cache", to: "reviewer" });
  expect(await resumeAs(pack, "reviewer")).toContain("from builder: Look at refunds");
  expect(await resumeAs(pack, "scout")).not.toContain("Look at refunds");
  expect(await resumeAs(pack, undefined)).toContain("reviewer pending, 2 notes waiting");

  await pack.retract({ id: first.event.id });
  expect(await resumeAs(pack, "reviewer")).not.toContain("Look at refunds");
  await pack.setRole({ role: "reviewer", status: "done", summary: "Fine" });
  expect(await resumeAs(pack, "reviewer")).not.toContain("Mind the cache");
  expect(await resumeAs(pack, "builder")).toContain("reviewer done: Fine");
});

test("a full mailbox shows its newest notes and counts the rest", async () => {
  const pack = inMemory();
  await pack.startTask({ title: "Team" });
  for (let i = 0; i < 30; i++) await pack.note({ text: `mail ${i}`, to: "builder" });
  const { markdown, omitted } = await pack.with({ role: "builder" }).resume();
  expect(markdown).toContain("mail 29");
  expect(omitted).toEqual({ mail: 22 });
});

test("a parked task gets a line, then a count after 14 idle days; a closed one needs a query", async () => {
  let day = 1;
  const pack = inMemory({ now: () => new Date(Date.UTC(2026, 0, day)) });
  await pack.startTask({ title: "Rotate certificates" });
  await pack.closeTask();
  await pack.startTask({ title: "Upgrade the queue" });
  await pack.parkTask();
  expect((await pack.resume()).markdown).toContain("(parked): Upgrade the queue");
  expect((await pack.resume()).markdown).not.toContain("certificates");
  expect((await pack.resume({ query: "certificates" })).markdown).toContain("(completed): Rotate certificates");
  day = 15;
  expect((await pack.resume()).markdown).not.toContain("Upgrade the queue");
  expect((await pack.resume()).omitted).toEqual({ tasks: 1 });
});
