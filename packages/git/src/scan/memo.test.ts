import { chmodSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { tempRepo } from "#kit";
import { filesIn, open } from "../../test/kit.ts";

const FILES = { a: "1", "src/b": "two\r\n", "src/deep/日本": "3" };
const PATHS = [...Object.keys(FILES), "missing", "src"];

/** A worktree with a saved fingerprint and one edit since, whose answers are all remembered. */
async function remembered() {
  const repo = tempRepo(FILES);
  const { files } = open(repo);
  const first = await files.scan();
  await first.save();
  repo.write({ a: "2" });
  utimesSync(repo.path("a"), 5.5, 5.5);
  await sleep(60);
  async function answers() {
    const scan = await files.scan();
    const digests = await scan.digest(PATHS);
    expect(digests).toEqual(await files.digest(PATHS));
    return { fingerprint: scan.fingerprint, changes: await scan.changedSince(first.fingerprint), digests };
  }
  const before = await answers();
  const memos = filesIn(repo.path(".agentpack/cache")).filter((file) => /(sums|trees)-\w+$/.test(file));
  expect(memos).toHaveLength(2);
  return { repo, files, answers, before, memos };
}

test("a second look gives the same answers, and has nothing to add", async () => {
  const { answers, before, memos } = await remembered();
  const sizes = () => memos.map((file) => statSync(file).size);
  const earlier = sizes();
  expect(await answers()).toEqual(before);
  expect(sizes()).toEqual(earlier);
});

test("nothing remembered hides a same-size edit with the mtime put back, a new mode or a new name", async () => {
  const { repo, answers, before } = await remembered();
  repo.write({ a: "1" });
  utimesSync(repo.path("a"), 5.5, 5.5);
  const undone = await answers();
  expect(undone.changes).toEqual([]);
  expect(undone.digests[0]).not.toEqual(before.digests[0]);
  chmodSync(repo.path("a"), 0o755);
  expect((await answers()).changes).toEqual([{ path: "a", change: "changed" }]);
  chmodSync(repo.path("a"), 0o644);
  repo.git("mv", "a", "a2");
  expect((await answers()).changes.map(({ path }) => path)).toEqual(["a", "a2"]);
});

test.each([
  ["zero-filled", (text) => "\0".repeat(text.length)],
  ["cut short", (text) => text.slice(0, -9)],
  ["altered", (text) => text.replace(/[0-9a-f]"(?=[\],])/g, 'x"').replace("changed", "removed")],
])("a memo that is %s changes no answer", async (_, damage) => {
  const { answers, before, memos } = await remembered();
  for (const file of memos) writeFileSync(file, damage(readFileSync(file, "utf8")));
  expect(await answers()).toEqual(before);
  expect(await answers()).toEqual(before);
});

test("a file that changes between the scan and its digest is not remembered under its old content", async () => {
  const { repo, files, answers } = await remembered();
  repo.write({ a: "scanned" });
  const scan = await files.scan();
  repo.write({ a: "swapped" });
  await scan.digest(["a"]);
  repo.write({ a: "scanned" });
  await answers();
});

test("a file that became a link out of the worktree has no digest, although its content is known", async () => {
  const { repo, answers } = await remembered();
  const outside = tempRepo({ a: "2" });
  repo.remove("a");
  symlinkSync(outside.path("a"), repo.path("a"));
  expect((await answers()).digests[0]).toBeNull();
});

test("what changed is unknown once the earlier manifest is gone", async () => {
  const { repo, answers } = await remembered();
  rmSync(repo.path(".agentpack/shadow.git/manifests"), { recursive: true });
  expect((await answers()).changes).toBeNull();
});

test("memos stay small over many edits", async () => {
  const { repo, answers, memos } = await remembered();
  for (let edit = 0; edit < 20; edit++) {
    repo.write({ a: `edit ${edit}` });
    await answers();
  }
  for (const file of memos) expect(readFileSync(file, "utf8").trim().split("\n").length).toBeLessThanOrEqual(16);
});
