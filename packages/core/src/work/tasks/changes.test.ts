import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gitWorkspace } from "@agentpack/git";
import { initPack, locate } from "@agentpack/store-fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { cleanEnv, folder, tempDir, tempRepo } from "#kit";
import { heldChanges } from "./changes.ts";

afterEach(() => vi.unstubAllEnvs());

const lines = (first = "1", last = "9") => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`;
const FILES = { "a.ts": lines(), "b.ts": lines(), "c.ts": lines(), "up.ts": lines() };

async function start(repo, overrides = {}) {
  const place = await locate(repo.root);
  await initPack(place, { gitignore: "local" });
  const workspace = gitWorkspace(place);
  const events = [];
  const add = (event) => events.push({ ts: new Date().toISOString(), worktree: place.worktree, ...event });
  const task = {
    changes: (worktree = place.worktree) => heldChanges({ workspace, store: { worktree } }, events),
    park: async () => add({ type: "task-parked", changed: await task.changes() }),
    async hold(fields = {}) {
      const scan = await workspace.files.scan();
      await scan.save();
      add({ type: "task-held", ...(await workspace.repository.head()), fingerprint: scan.fingerprint, ...fields });
    },
  };
  await task.hold(overrides);
  return task;
}

function commit(repo, files) {
  repo.write(files);
  repo.git("add", "--", ...Object.keys(files));
  repo.git("commit", "-m", `Edit ${Object.keys(files)}`);
}

/** A clone on a branch of its own, and the repository that it came from. */
function cloned() {
  const upstream = tempRepo(FILES);
  upstream.git("clone", ".", "../clone");
  const repo = folder(upstream.path("../clone"));
  repo.git("switch", "-c", "feature", "--track", "origin/main");
  return { upstream, repo };
}

describe("edits", () => {
  test("count when changed, added, removed or renamed, committed or not", async () => {
    const repo = tempRepo(FILES);
    const task = await start(repo);
    repo.write({ "a.ts": "x", "new/é.ts": "x" });
    repo.remove("b.ts");
    repo.git("mv", "c.ts", "d.ts");
    const expected = ["a.ts", "b.ts", "c.ts", "d.ts", "new/é.ts"];
    expect(await task.changes()).toEqual(expected);
    repo.commit();
    expect(await task.changes()).toEqual(expected);
  });

  test("from before the start count only once they are edited further", async () => {
    const repo = tempRepo(FILES);
    repo.write({ "a.ts": "early", "b.ts": "early", "loose.ts": "early" });
    const task = await start(repo);
    expect(await task.changes()).toEqual([]);
    repo.write({ "b.ts": "later" });
    expect(await task.changes()).toEqual(["b.ts"]);
    repo.commit();
    expect(await task.changes()).toEqual(["b.ts"]);
  });

  test("that are undone do not count, even when upstream then changes the file", async () => {
    const { upstream, repo } = cloned();
    const task = await start(repo);
    commit(repo, { "a.ts": "x" });
    repo.git("revert", "--no-edit", "HEAD");
    commit(repo, { "b.ts": "x" });
    repo.git("reset", "--hard", "HEAD~");
    repo.write({ "c.ts": "x" });
    repo.write({ "c.ts": lines() });
    expect(await task.changes()).toEqual([]);
    commit(upstream, { "a.ts": "theirs", "b.ts": "theirs" });
    repo.git("pull", "--no-rebase", "--no-edit");
    expect(await task.changes()).toEqual([]);
  });

  test("count in an ignored .env, but a file that only became ignored does not", async () => {
    const repo = tempRepo({ ".gitignore": ".env\n" });
    repo.write({ ".env": "A=1", "out.log": "x" });
    const task = await start(repo);
    repo.write({ ".env": "A=2", ".gitignore": ".env\n*.log\n" });
    expect(await task.changes()).toEqual([".env", ".gitignore"]);
  });
});

describe.each(["a reflog", "no reflog"])("with %s", (mode) => {
  async function begun() {
    const { upstream, repo } = cloned();
    repo.git("config", "user.email", "test@example.invalid");
    if (mode === "no reflog") {
      repo.git("config", "core.logAllRefUpdates", "false");
      repo.remove(".git/logs");
    }
    commit(repo, { "c.ts": lines("before the task") });
    const task = await start(repo);
    commit(repo, { "a.ts": lines("mine") });
    commit(upstream, { "up.ts": "theirs", "c.ts": lines("1", "theirs"), "added.ts": "theirs" });
    return { upstream, repo, task };
  }

  test.each(["--rebase", "--no-rebase"])("pull %s brings no change, before or after a push", async (how) => {
    const { repo, task } = await begun();
    repo.git("pull", how, "--no-edit");
    expect(await task.changes()).toEqual(["a.ts"]);
    repo.git("push", "origin", "feature");
    repo.write({ "up.ts": "mine too" });
    expect(await task.changes()).toEqual(["a.ts", "up.ts"]);
  });

  test("a rebase with a conflict brings no change, midway or after", async () => {
    const { upstream, repo, task } = await begun();
    commit(upstream, { "a.ts": lines("theirs") });
    expect(() => repo.git("pull", "--rebase")).toThrow();
    // Without a log, nothing leads to the commit that is being replayed.
    expect(await task.changes()).toEqual(mode === "a reflog" ? ["a.ts"] : []);
    repo.write({ "a.ts": lines("both"), "b.ts": "slipped in" });
    repo.git("add", "-A");
    repo.git("-c", "core.editor=true", "rebase", "--continue");
    expect(await task.changes()).toEqual(["a.ts", "b.ts"]);
  });

  test("squashing, amending and a soft reset keep the changes", async () => {
    const { repo, task } = await begun();
    commit(repo, { "b.ts": "x" });
    repo.git("reset", "--soft", "HEAD~3");
    expect(await task.changes()).toEqual(["a.ts", "b.ts"]);
    repo.commit("squashed");
    repo.write({ "d.ts": "x" });
    repo.git("add", "d.ts");
    repo.git("commit", "--amend", "--no-edit");
    expect(await task.changes()).toEqual(["a.ts", "b.ts", "d.ts"]);
  });
});

describe("history", () => {
  test("of a merge with a conflict counts only what was edited by hand, midway and after", async () => {
    const { upstream, repo } = cloned();
    commit(repo, { "a.ts": lines("ours"), "c.ts": lines("ours") });
    const task = await start(repo);
    commit(upstream, { "a.ts": lines("theirs"), "c.ts": lines("1", "theirs"), "up.ts": "x", "b.ts": "x" });
    expect(() => repo.git("pull", "--no-rebase")).toThrow();
    repo.write({ "up.ts": "x" });
    const index = readFileSync(repo.path(".git/index"));
    expect(await task.changes()).toEqual([]);
    expect(readFileSync(repo.path(".git/index"))).toEqual(index);
    repo.write({ "a.ts": lines("both"), "b.ts": "slipped in" });
    expect(await task.changes()).toEqual(["a.ts", "b.ts"]);
    repo.commit("merge");
    expect(await task.changes()).toEqual(["a.ts", "b.ts"]);
  });

  test("of a squash counts only what was edited by hand, before and after its commit", async () => {
    const repo = tempRepo(FILES);
    repo.git("switch", "-c", "theirs");
    repo.write({ "c.ts": lines("1", "theirs"), "up.ts": "x", "b.ts": "x" });
    const env = cleanEnv({ GIT_COMMITTER_DATE: "2001-01-01T00:00:00Z" });
    execFileSync("git", ["commit", "-am", "Theirs"], { cwd: repo.root, env });
    repo.git("switch", "-");
    commit(repo, { "c.ts": lines("ours") });
    const task = await start(repo);
    commit(repo, { "a.ts": "mine" });
    repo.git("merge", "--squash", "theirs");
    expect(await task.changes()).toEqual(["a.ts"]);
    repo.write({ "b.ts": "slipped in" });
    repo.commit("Take theirs");
    repo.git("branch", "-D", "theirs");
    expect(await task.changes()).toEqual(["a.ts", "b.ts"]);
  });

  test("keeps its own commits when they are squashed, though a branch still has them", async () => {
    const repo = tempRepo(FILES);
    const task = await start(repo);
    commit(repo, { "a.ts": "mine" });
    repo.git("branch", "backup");
    repo.git("reset", "--soft", "HEAD~");
    const env = cleanEnv({ GIT_COMMITTER_DATE: "2090-01-01T00:00:00Z" });
    execFileSync("git", ["commit", "-m", "Mine, in one"], { cwd: repo.root, env });
    expect(await task.changes()).toEqual(["a.ts"]);
  });

  test("keeps commits that were pushed to main and pulled again among others", async () => {
    const { upstream, repo } = cloned();
    const task = await start(repo);
    commit(repo, { "a.ts": "mine" });
    upstream.git("pull", repo.root, "feature");
    commit(upstream, { "up.ts": "theirs" });
    repo.git("pull", "--ff-only");
    expect(await task.changes()).toEqual(["a.ts"]);
  });

  test("counts a cherry-pick on a detached HEAD in a linked worktree, and not the checkout", async () => {
    const main = tempRepo(FILES);
    const repo = main.worktree("side");
    const task = await start(repo);
    commit(main, { "up.ts": "x" });
    commit(main, { "b.ts": "x" });
    commit(main, { "a.ts": "x" });
    repo.git("checkout", "--detach", "main~2");
    repo.git("cherry-pick", "main");
    expect(await task.changes()).toEqual(["a.ts"]);
  });

  test("may begin before the first commit", async () => {
    const repo = folder(tempDir());
    repo.git("init");
    repo.write({ "early.ts": "x" });
    const task = await start(repo);
    repo.write({ "a.ts": "x" });
    expect(await task.changes()).toEqual(["a.ts"]);
    repo.commit();
    expect(await task.changes()).toEqual(["a.ts"]);
  });

  test("does not count the files of a submodule that upstream added", async () => {
    const { upstream, repo } = cloned();
    const task = await start(repo);
    const local = ["-c", "protocol.file.allow=always", "submodule"];
    upstream.git(...local, "add", tempRepo().root, "lib");
    upstream.commit();
    repo.git("pull", "--ff-only");
    repo.git(...local, "update", "--init");
    expect(await task.changes()).toEqual([]);
  });

  test("needs no git process until HEAD moves, and is unknown without one after that", async () => {
    const repo = tempRepo(FILES);
    const task = await start(repo);
    const withoutGit = () => {
      vi.stubEnv("PATH", tempDir());
      return task.changes().finally(() => vi.unstubAllEnvs());
    };
    repo.write({ "a.ts": "x" });
    expect(await withoutGit()).toEqual(["a.ts"]);
    repo.commit();
    expect(await withoutGit()).toBeNull();
  });

  test.each(["0".repeat(40), "--output=x"])("is unknown from a start at %s", async (head) => {
    const repo = tempRepo(FILES);
    const task = await start(repo, { head });
    repo.write({ "a.ts": "x" });
    expect(await task.changes()).toBeNull();
  });
});

describe("a task", () => {
  test("in a folder without git has changed what differs from its start", async () => {
    const project = folder(tempDir());
    project.write(FILES);
    const task = await start(project);
    project.write({ "a.ts": "x" });
    project.remove("b.ts");
    expect(await task.changes()).toEqual(["a.ts", "b.ts"]);
  });

  test("keeps its changes while parked, and takes on none from that time", async () => {
    const repo = tempRepo(FILES);
    const task = await start(repo);
    repo.write({ "a.ts": "x" });
    expect(await task.changes("elsewhere")).toBeNull();
    await task.park();
    commit(repo, { "b.ts": "another task's" });
    expect(await task.changes()).toEqual(["a.ts"]);
    await task.hold();
    repo.write({ "c.ts": "x" });
    expect(await task.changes()).toEqual(["a.ts", "c.ts"]);
    expect(await task.changes("elsewhere")).toEqual(["a.ts"]);
    repo.write({ "a.ts": lines() });
    expect(await task.changes()).toEqual(["c.ts"]);
  });

  test("loses nothing by being taken twice", async () => {
    const repo = tempRepo(FILES);
    const task = await start(repo);
    repo.write({ "a.ts": "x" });
    await task.hold();
    expect(await task.changes()).toEqual(["a.ts"]);
  });

  test("without a fingerprint has changed what was committed or written since its start", async () => {
    const repo = tempRepo(FILES);
    repo.write({ "c.ts": "early" });
    const task = await start(repo, { fingerprint: null, head: repo.git("rev-parse", "--short", "HEAD") });
    // File times come from a coarser clock.
    await sleep(30);
    commit(repo, { "a.ts": "x" });
    repo.write({ "b.ts": "x" });
    repo.remove("up.ts");
    expect(await task.changes()).toEqual(["a.ts", "b.ts", "up.ts"]);
  });
});
