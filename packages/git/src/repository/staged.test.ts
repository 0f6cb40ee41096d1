import { chmodSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { bundle, open } from "../../test/kit.ts";

afterEach(() => vi.unstubAllEnvs());

test("names deletions and both sides of a rename, and nothing unstaged", async () => {
  const repo = tempRepo({ a: "a", b: "b", c: "c" });
  repo.git("mv", "a", "é a");
  repo.git("rm", "b");
  repo.write({ c: "unstaged", intended: "x" });
  repo.git("add", "-N", "intended");
  expect(await open(repo).repository.staged()).toEqual(["a", "b", "é a"]);
});

test("works before the first commit", async () => {
  const repo = folder(tempDir());
  repo.git("init");
  repo.write({ a: "a", b: "b" });
  repo.git("add", "a");
  expect(await open(repo).repository.staged()).toEqual(["a"]);
});

test("in a hook, sees what that commit will change", async () => {
  const repo = tempRepo({ a: "a", b: "b", c: "c" });
  const out = folder(tempDir());
  await bundle(out.root);
  out.write({
    "hook.mjs": `import { gitWorkspace } from "./index.mjs";
      const root = process.cwd(), dir = root + "/.git";
      console.log(String(await gitWorkspace({ root, cwd: root, git: { dir, commonDir: dir } }).repository.staged()));`,
  });
  const hook = `#!/bin/sh\n"${process.execPath}" "${out.path("hook.mjs")}" >> "${out.path("seen")}"\n`;
  repo.write({ ".git/hooks/pre-commit": hook, a: "1", b: "1", c: "1" });
  chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
  repo.git("add", "a");
  for (const how of [["b"], [], ["-a"]]) repo.git("commit", "-m", "work", ...how);
  expect(out.read("seen")).toBe("b\na\nc\n");
});

test("leaves out what a merge took from the other side", async () => {
  const repo = tempRepo({ conflict: "0", both: "1\n2\n3\n4\n5\n", theirs: "0" });
  const other = repo.worktree("other");
  other.write({ conflict: "theirs", both: "x\n2\n3\n4\n5\n", theirs: "1" });
  other.commit();
  repo.write({ conflict: "ours", both: "1\n2\n3\n4\nx\n" });
  repo.commit();
  expect(() => repo.git("merge", "other")).toThrow();
  repo.write({ conflict: "resolved", extra: "x" });
  repo.git("add", "-A");
  expect(await open(repo).repository.staged()).toEqual(["conflict", "extra"]);
});

test("fails without a repository or without git", async () => {
  await expect(open(folder(tempDir())).repository.staged()).rejects.toMatchObject({ code: "git-failed" });
  const { repository } = open(tempRepo());
  vi.stubEnv("PATH", tempDir());
  await expect(repository.staged()).rejects.toThrow("git is not installed");
});
