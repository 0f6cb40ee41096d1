import { expect, test } from "vitest";
import { memoryWorkspace } from "./workspace.ts";

test("a scan names what changed since a saved one, and undoing the edit brings the fingerprint back", async () => {
  const workspace = memoryWorkspace({ "a.ts": "one", "src/b.ts": "two" });
  const first = await workspace.files.scan();
  workspace.write("a.ts", "edited");
  workspace.remove("src");
  const second = await workspace.files.scan();
  expect(await second.changedSince(first.fingerprint)).toBeNull();
  await first.save();
  expect(await second.changedSince(first.fingerprint)).toEqual([
    { path: "a.ts", change: "changed" },
    { path: "src/b.ts", change: "removed" },
  ]);
  workspace.write("src/b.ts", "two");
  workspace.write("a.ts", "one");
  expect((await workspace.files.scan()).fingerprint).toBe(first.fingerprint);
});

test("a diff has patches and renames, and never calls a skipped file removed", async () => {
  const workspace = memoryWorkspace({ a: "1\n2\n", old: "moved", grows: "x" });
  const { id } = await workspace.snapshots.take({ maxFileBytes: 10 });
  workspace.write("a", "1\n3\n");
  workspace.write("grows", "x".repeat(11));
  workspace.remove("old");
  workspace.write("new", "moved");
  expect(await workspace.snapshots.diff(id, null, { maxFileBytes: 10, patch: true })).toMatchObject([
    { path: "a", change: "changed", patch: expect.stringContaining("@@ -2,1 +2,1 @@\n-2\n+3\n") },
    { path: "new", change: "renamed", from: "old" },
  ]);
});

test("paths stay inside, line endings do not change the text hash, and commands need a runner", async () => {
  const { files, runner } = memoryWorkspace({ lf: "a\n", crlf: "a\r\n" });
  expect(await files.resolve(".\\src\\a.ts")).toBe("src/a.ts");
  await expect(files.resolve("../x")).rejects.toMatchObject({ code: "outside-worktree" });
  const [lf, crlf, missing] = await files.digest(["lf", "crlf", "none"]);
  expect([crlf?.textHash, missing]).toEqual([lf?.hash, null]);
  expect(await runner.run({ command: "ls", onOutput() {} })).toMatchObject({ exitCode: 127 });
});
