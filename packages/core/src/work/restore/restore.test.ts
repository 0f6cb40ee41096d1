import { expect, test } from "vitest";
import { AgentpackError, createPack, memoryStore, memoryWorkspace } from "../../index.ts";

function inMemory(files = {}) {
  const workspace = memoryWorkspace(files);
  return { workspace, pack: createPack({ store: memoryStore(), workspace }) };
}

test("files in memory come back, and the undo spares what was written since", async () => {
  const { workspace, pack } = inMemory({ a: "1" });
  const { checkpoint } = await pack.checkpoint({ summary: "start" });
  workspace.write("a", "2");
  const { safetyCheckpoint } = await pack.restore({ checkpoint: checkpoint.id, write: true });
  expect((await pack.diff()).files).toEqual([]);
  workspace.write("later", "3");
  await pack.restore({ checkpoint: safetyCheckpoint, undo: true, write: true });
  expect((await pack.diff()).files.map(({ path }) => path)).toEqual(["a", "later"]);
});

test("a checkpoint without a snapshot restores the repository's state as a new event, and says so", async () => {
  const { workspace, pack } = inMemory();
  workspace.snapshots.take = () => Promise.reject(new AgentpackError("read-only", "No access.", "Ask for it."));
  const { checkpoint } = await pack.checkpoint({ summary: "one", status: "early", nextActions: ["first"] });
  await pack.checkpoint({ summary: "two", status: "late", nextActions: ["second"] });
  const result = await pack.restore({ checkpoint: checkpoint.id, write: true });
  expect(result).toMatchObject({ written: true, files: [], notes: [{ code: "no-snapshot" }] });
  const last = async () => (await pack.replay({})).events.at(-1);
  expect(await last()).toMatchObject({ type: "state-changed", status: "early", nextActions: ["first"] });
  await pack.restore({ checkpoint: result.safetyCheckpoint, undo: true, write: true });
  expect(await last()).toMatchObject({ type: "state-changed", status: "late", nextActions: ["second"] });
});
