import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { open, placeOf } from "../../test/kit.ts";
import { gitWorkspace } from "../index.ts";

afterEach(() => vi.unstubAllEnvs());

const add = (repo, name = "fix") => open(repo).repository.addWorktree(name);

test("makes a sibling at HEAD with a saved fingerprint, and leaves this worktree alone", async () => {
  const repo = tempRepo();
  repo.write({ "README.md": "dirty" });
  const index = readFileSync(repo.path(".git/index"));
  const made = await add(repo);
  const head = repo.git("rev-parse", "HEAD");
  expect(made).toMatchObject({ path: repo.path("../repo-fix"), name: "repo-fix", branch: "agentpack/fix", head });
  expect([repo.read("README.md"), readFileSync(repo.path(".git/index"))]).toEqual(["dirty", index]);
  const sibling = folder(made.path);
  expect(sibling.git("branch", "--show-current")).toBe("agentpack/fix");
  sibling.write({ "new.ts": "x" });
  const scan = await gitWorkspace({ ...placeOf(sibling), packDir: repo.path(".agentpack") }).files.scan();
  expect(await scan.changedSince(made.fingerprint)).toEqual([{ path: "new.ts", change: "added" }]);
});

test("passes over a folder, a branch and a deleted worktree that have the name", async () => {
  const repo = tempRepo();
  mkdirSync(repo.path("../repo-fix"));
  repo.git("branch", "agentpack/fix-2");
  repo.worktree("repo-fix-3").remove(".");
  expect(await add(repo)).toMatchObject({ name: "repo-fix-4", branch: "agentpack/fix-4" });
  expect(readdirSync(repo.path(".."))).toEqual(["repo", "repo-fix", "repo-fix-4"]);
});

test("gives callers at the same time a worktree each", async () => {
  const repo = tempRepo();
  const made = await Promise.all([add(repo), add(repo), add(repo)]);
  expect(made.map(({ name }) => name).sort()).toEqual(["repo-fix", "repo-fix-2", "repo-fix-3"]);
});

test("turns any name into one that is safe", async () => {
  const repo = tempRepo();
  expect(await add(repo, "../--a b.lock")).toMatchObject({ path: repo.path("../repo-a-b-lock") });
});

test("starts from a linked worktree's own HEAD, and from a bare clone", async () => {
  const repo = tempRepo();
  const linked = repo.worktree("linked");
  const head = linked.commit();
  expect(await add(linked)).toMatchObject({ path: repo.path("../repo-fix"), head });
  repo.git("clone", "--bare", ".", "../shop.git");
  const first = await add(folder(repo.path("../shop.git")), "one");
  const second = await add(folder(first.path), "two");
  expect([first, second].map(({ path }) => basename(path))).toEqual(["shop-one", "shop-two"]);
});

test("puts a submodule's worktree outside the project around it", async () => {
  const repo = tempRepo();
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", tempRepo().root, "lib");
  expect((await add(folder(repo.path("lib")))).path).toBe(repo.path("../lib-fix"));
});

test("undo removes an untouched worktree and its branch, and keeps one that holds work", async () => {
  const repo = tempRepo({ ".gitignore": "*.log\n" });
  const made = await add(repo);
  folder(made.path).write({ "work.log": "x" });
  await expect(made.undo()).rejects.toMatchObject({ code: "git-failed" });
  folder(made.path).remove("work.log");
  await made.undo();
  expect([existsSync(made.path), repo.git("branch", "--format=%(refname:short)")]).toEqual([false, "main"]);
});

test("says what is missing, and leaves nothing behind", async () => {
  const plain = folder(tempDir());
  await expect(add(plain)).rejects.toThrow("not a git repository");
  plain.git("init");
  await expect(add(plain)).rejects.toThrow("no commit yet");
  const repo = tempRepo();
  repo.git("branch", "agentpack");
  await expect(add(repo)).rejects.toThrow("refs/heads/agentpack");
  expect(readdirSync(repo.path(".."))).toEqual(["repo"]);
  vi.stubEnv("PATH", tempDir());
  await expect(add(repo)).rejects.toThrow("git is not installed");
});
