import { symlinkSync } from "node:fs";
import { storeContract } from "@agentpack/core/testing";
import { expect, test } from "vitest";
import { folder, tempDir } from "#kit";
import { note, TASK } from "../test/changes.ts";
import { contents, packIn } from "../test/kit.ts";
import { fsStore, initPack, locate } from "./index.ts";

for (const { name, run } of storeContract) test(name, () => run(async () => (await packIn()).store));

test.each([
  ["newer-pack", { ".agentpack/config.json": '{"packFormat": 2}' }],
  ["invalid-config", { ".agentpack/config.json": '{"packFormat": "1"}' }],
  ["invalid-json", { ".agentpack/config.json": '{"packFormat": ' }],
  ["foreign-pack", { ".agentpack/config.json": '{"agents": []}' }],
  ["foreign-pack", { ".agentpack/manifest.yaml": "" }],
  ["foreign-pack", { ".agentpack/tasks/todo.md": "" }],
  ["foreign-pack", { ".agentpack": "a file" }],
])("%s is the refusal for %j, which is left untouched", async (code, files) => {
  const project = folder(tempDir());
  project.write(files);
  const before = contents(project.root);
  const place = await locate(project.root);
  const store = fsStore(place);
  for (const use of [store.config, () => store.transact(async () => {}), () => initPack(place)]) {
    await expect(use()).rejects.toMatchObject({ code });
  }
  await store.writeView("state.json", "{}");
  expect(contents(project.root)).toEqual(before);
});

test("settings and pointers are read as editors save them", async () => {
  const pack = await packIn();
  pack.write({
    ".agentpack/config.json": Buffer.from('\uFEFF{\r\n// mine\r\n"packFormat": 1,\r\n}', "utf16le"),
    ".agentpack/tasks/current": `\uFEFF${TASK}\r\n`,
  });
  expect([await pack.store.config(), await pack.store.current()]).toEqual([{ packFormat: 1 }, TASK]);
});

test("no link is followed out of the pack", async () => {
  const [pack, outside] = [await packIn(), folder(tempDir())];
  outside.write({ "secret.txt": "secret" });
  for (const path of ["evidence", "cache", `tasks/${TASK}`]) symlinkSync(outside.root, pack.path(".agentpack", path));
  const refusal = { code: "outside-worktree" };
  await expect(pack.store.readFile("evidence/secret.txt")).rejects.toMatchObject(refusal);
  for (const kind of ["evidence", "wide"]) await expect(pack.add("a", kind)).rejects.toMatchObject(refusal);
  await pack.store.writeView("cache/secret.txt", "");
  expect(contents(outside.root)).toEqual({ "secret.txt": "secret" });
});

test("task ids and worktree names cannot be paths", async () => {
  const { store, commit } = await packIn();
  const refusal = { code: "invalid-input" };
  await expect(store.read("task_a/../..")).rejects.toMatchObject(refusal);
  await expect(commit({ append: [{ ledger: "..", events: [note("a")] }] })).rejects.toMatchObject(refusal);
  await expect(commit({ pointers: { "../x": TASK } })).rejects.toMatchObject(refusal);
  await expect(commit({ files: [{ path: "journal.json", text: "" }] })).rejects.toMatchObject(refusal);
});

test("a view or a stray folder does not make a task", async () => {
  const pack = await packIn();
  pack.write({ ".agentpack/tasks/notes/a.md": "", ".agentpack/tasks/task_file": "" });
  await pack.store.writeView(`tasks/${TASK}/passport.json`, "{}");
  expect(await pack.store.tasks()).toEqual([]);
});

test("a damaged journal is named and kept", async () => {
  const pack = await packIn();
  pack.write({ ".agentpack/journal.json": "\0\0\0" });
  await expect(pack.add("a")).rejects.toThrow(pack.path(".agentpack/journal.json"));
  expect(pack.read(".agentpack/journal.json")).toBe("\0\0\0");
});

test("a view of megabytes keeps every character, wherever its pairs of surrogates fall", async () => {
  const { store } = await packIn();
  for (const text of ["😀".repeat(1_200_000), `a${"😀".repeat(1_200_000)}`]) {
    await store.writeView("cache/large.json", text);
    expect((await store.readFile("cache/large.json")) === text).toBe(true);
  }
});
