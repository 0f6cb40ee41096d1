import { expect, test } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { open } from "../../test/kit.ts";

test("the state folds staged, unstaged and untracked changes into one sorted list", async () => {
  const repo = tempRepo({ edited: "1", gone: "2", old: "moved", unstaged: "4" });
  repo.git("mv", "old", "新 name");
  repo.git("rm", "--cached", "unstaged");
  repo.write({ edited: "x", "dir/new": "", ".agentpack-spool/x": "" });
  repo.remove("gone");
  expect((await open(repo).repository.state()).changes).toEqual([
    { path: "dir/new", change: "added" },
    { path: "edited", change: "changed" },
    { path: "gone", change: "removed" },
    { path: "unstaged", change: "changed" },
    { path: "新 name", change: "renamed", from: "old" },
  ]);
});

test("HEAD is right when loose, packed, detached and in a linked worktree", async () => {
  const repo = tempRepo();
  const { repository } = open(repo);
  const first = repo.git("rev-parse", "HEAD");
  const linked = repo.worktree("side");
  repo.git("pack-refs", "--all");
  expect(await repository.head()).toEqual({ branch: "main", head: first });
  const second = repo.commit();
  expect(await repository.head()).toEqual({ branch: "main", head: second });
  expect(await open(linked).repository.head()).toEqual({ branch: "side", head: first });
  repo.git("checkout", "--detach");
  expect(await repository.head()).toEqual({ branch: null, head: second });
  repo.git("update-ref", "refs/odd/place", first);
  repo.git("symbolic-ref", "HEAD", "refs/odd/place");
  expect(await repository.head()).toEqual({ branch: null, head: first });
});

test("a plain folder has no git state, and a new SHA-256 repository has a branch before it has a commit", async () => {
  const dir = folder(tempDir());
  expect(await open(dir).repository.state()).toEqual({ available: false, branch: null, head: null, changes: null });
  dir.git("init", "-b", "trunk", "--object-format=sha256");
  expect(await open(dir).repository.state()).toEqual({ available: true, branch: "trunk", head: null, changes: [] });
  const head = dir.commit();
  expect(await open(dir).repository.head()).toEqual({ branch: "trunk", head });
});
