import { cpSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { packIn } from "../../test/kit.ts";
import { initPack, locate } from "../index.ts";

afterEach(() => vi.unstubAllEnvs());

test("the search reaches the top from a subfolder, a link, the git folder and the pack itself", async () => {
  const repo = await packIn(tempRepo({ "src/deep/a.ts": "" }));
  const git = { dir: repo.path(".git"), commonDir: repo.path(".git") };
  const top = { root: repo.root, packDir: repo.path(".agentpack"), worktree: ".", git };
  for (const dir of ["src/deep", ".git/refs", ".agentpack", ".agentpack/shadow.git/refs"]) {
    expect(await locate(repo.path(dir))).toEqual({ ...top, cwd: repo.path(dir) });
  }
  symlinkSync(repo.path("src"), repo.path("../link"));
  expect(await locate(repo.path("../link"))).toEqual({ ...top, cwd: repo.path("src") });
});

test("a folder without git is a project once it has a pack", async () => {
  const project = folder(tempDir());
  project.write({ "src/a.ts": "" });
  expect(await locate(project.path("src"))).toMatchObject({ root: project.path("src"), git: null });
  await packIn(project);
  expect(await locate(project.path("src"))).toMatchObject({ root: project.root, git: null });
});

test("the search stops at the repository's edge", async () => {
  const repo = tempRepo();
  await packIn(folder(repo.path("..")));
  expect((await locate(repo.root)).packDir).toBe(repo.path(".agentpack"));
});

test("the home directory is never adopted, even as a repository with a pack", async () => {
  const home = await packIn(tempRepo({ "project/a.ts": "" }));
  vi.stubEnv("HOME", home.root);
  expect(await locate(home.path("project"))).toMatchObject({ root: home.path("project"), git: null });
  await expect(initPack(await locate(home.root))).rejects.toThrow("home directory");
  const linked = home.worktree("dotfiles");
  expect((await locate(linked.root)).packDir).toBe(linked.path(".agentpack"));
});

test("a missing folder and a file are refused clearly", async () => {
  const repo = tempRepo();
  await expect(locate(repo.path("nope"))).rejects.toMatchObject({ code: "file-not-found" });
  await expect(locate(repo.path("README.md"))).rejects.toThrow("is not a folder");
});

test("linked worktrees share one pack, each with its own task, which outlives the worktree", async () => {
  const repo = tempRepo();
  const side = await packIn(repo.worktree("side"));
  const main = await packIn(repo);
  expect(side.place).toMatchObject({ packDir: repo.path(".agentpack"), worktree: "side" });
  await side.commit({ pointers: { side: "task_b" } });
  const both = [
    { name: ".", path: repo.root, current: null },
    { name: "side", path: side.root, current: "task_b" },
  ];
  expect([await main.store.worktrees(), await side.store.worktrees()]).toEqual([both, both]);
  expect([await main.store.current(), await side.store.current()]).toEqual([null, "task_b"]);
  rmSync(side.root, { recursive: true });
  expect((await main.store.worktrees())[1]).toEqual({ name: "side", path: null, current: "task_b" });
});

test("a worktree can ask for a pack of its own, and then keeps it", async () => {
  const main = await packIn(tempRepo());
  vi.stubEnv("AGENTPACK_WORKTREE_STORE", "local");
  const side = await packIn(main.worktree("side"));
  vi.unstubAllEnvs();
  expect(await locate(side.root)).toMatchObject({ packDir: side.path(".agentpack"), worktree: "." });
  for (const { store, root } of [main, side])
    expect(await store.worktrees()).toMatchObject([{ name: ".", path: root }]);
});

test.each(["bare.git", ".git", ".bare"])("a bare clone at %s holds the pack of its worktrees", async (name) => {
  const top = folder(tempDir());
  top.git("clone", "--bare", tempRepo().root, name);
  if (name === ".bare") top.write({ ".git": "gitdir: ./.bare\n" });
  const bare = folder(top.path(name));
  const [one, two] = [await packIn(bare.worktree("one")), await packIn(bare.worktree("two"))];
  const inside = await packIn(name === "bare.git" ? bare : top);
  for (const { place, store } of [one, two, inside]) {
    expect(place.packDir).toBe(bare.path(".agentpack"));
    expect((await store.worktrees()).map(({ path }) => path)).toEqual(expect.arrayContaining([one.root, two.root]));
  }
});

test("a submodule has its own pack, shared with its own worktrees", async () => {
  const outer = await packIn(tempRepo());
  outer.git("-c", "protocol.file.allow=always", "submodule", "add", tempRepo().root, "libs/sub");
  const sub = folder(outer.path("libs/sub"));
  expect(await locate(sub.root)).toMatchObject({ packDir: sub.path(".agentpack"), worktree: "." });
  expect(await locate(sub.worktree("side").root)).toMatchObject({ packDir: sub.path(".agentpack"), worktree: "side" });
});

test("a copied project never names the original's worktrees", async () => {
  const main = await packIn(tempRepo());
  main.worktree("side");
  await main.commit({ pointers: { side: "task_b" } });
  const copy = folder(tempDir());
  cpSync(main.root, copy.root, { recursive: true });
  expect((await (await packIn(copy)).store.worktrees()).map(({ path }) => path)).toEqual([copy.root, null]);
});

test("a copied worktree is not the original, but a moved one is", async () => {
  const main = await packIn(tempRepo());
  const side = main.worktree("side");
  cpSync(side.root, main.path("../copy"), { recursive: true });
  expect((await locate(main.path("../copy"))).packDir).toBe(main.path("../copy/.agentpack"));
  renameSync(side.root, main.path("../moved"));
  expect(await locate(main.path("../moved"))).toMatchObject({ packDir: main.place.packDir, worktree: "side" });
});
