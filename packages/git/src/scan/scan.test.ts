import { chmodSync, readFileSync, renameSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { bytesIn, changedBy, filesIn, LIMITS, open } from "../../test/kit.ts";

afterEach(() => vi.unstubAllEnvs());

const fingerprint = async (workspace) => (await workspace.files.scan()).fingerprint;

test("the fingerprint of a plain worktree is the id that native git gives its tree", async () => {
  const repo = tempRepo({ "a.b": "1", "a/b": "2", a0: "3", "日本/ x": "4", "[id].tsx": "5", "😀": "", "\uFF21": "" });
  chmodSync(repo.path("a0"), 0o755);
  symlinkSync("nowhere", repo.path("link"));
  repo.write({ big: Buffer.alloc(3_000_001, 7) });
  repo.commit();
  expect(await fingerprint(open(repo))).toBe(repo.git("rev-parse", "HEAD^{tree}"));
});

test("staging, committing and touching change nothing, and undoing an edit brings the fingerprint back", async () => {
  const repo = tempRepo({ a: "1", b: "2", c: "3" });
  const workspace = open(repo);
  repo.write({ a: "edited", new: "file" });
  repo.remove("b");
  const first = await fingerprint(workspace);
  repo.git("add", "-A");
  repo.git("rm", "--cached", "c");
  expect(await fingerprint(workspace)).toBe(first);
  repo.commit();
  utimesSync(repo.path("a"), 1, 1);
  expect(await fingerprint(workspace)).toBe(first);
  expect(await changedBy(workspace, () => repo.write({ a: "again" }))).toEqual(["changed a"]);
  repo.write({ a: "edited" });
  expect(await fingerprint(workspace)).toBe(first);
});

test("a same-size edit with the mtime put back is seen, and so is a new mode", async () => {
  const repo = tempRepo({ a: "1", b: "2" });
  utimesSync(repo.path("a"), 5.5, 5.5);
  await sleep(60);
  const changes = await changedBy(open(repo), () => {
    expect(readFileSync(filesIn(repo.path(".agentpack/cache"))[0], "latin1")).toMatch(/a\0b$/);
    repo.write({ a: "9" });
    utimesSync(repo.path("a"), 5.5, 5.5);
    chmodSync(repo.path("b"), 0o755);
  });
  expect(changes).toEqual(["changed a", "changed b"]);
});

test("of ignored files, only tracked ones and .env files outside ignored folders count", async () => {
  const repo = tempRepo({ ".gitignore": ".env*\n*.log\nbuild/\ndeps/\n" });
  const files = [
    ".env",
    "only/.env.local",
    "x.log",
    "build/kept",
    "build/out",
    "build/.env",
    "deps/p/.env",
    "new/y.log",
  ];
  const writeAll = (text) => repo.write(Object.fromEntries(files.map((path) => [path, text])));
  writeAll("1");
  repo.write({ "new/source": "" });
  repo.git("add", "-f", "build/kept");
  const changes = await changedBy(open(repo), () => {
    writeAll("2");
    repo.write({ ".agentpack/x": "", ".agentpack-spool/y": "" });
  });
  expect(changes).toEqual(["changed .env", "changed build/kept", "changed only/.env.local"]);
});

test("edits inside a submodule and inside a repository without commits are named", async () => {
  const repo = tempRepo();
  repo.git(
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    tempRepo({ f: "1", ".gitignore": "out" }).root,
    "sub",
  );
  repo.git("init", "nested");
  const workspace = open(repo);
  expect(await changedBy(workspace, () => repo.write({ "sub/f": "2", "sub/out": "", "nested/g": "" }))).toEqual([
    "added nested/g",
    "changed sub/f",
  ]);
  expect(await changedBy(workspace, () => folder(repo.path("sub")).commit())).toEqual(["changed sub"]);
});

test("nothing is read through a folder that became a symlink, and a sparse checkout has what is on disk", async () => {
  const repo = tempRepo({ "dir/a": "1", "far/b": "2", "near/c": "3" });
  const workspace = open(repo);
  expect(await changedBy(workspace, () => repo.git("sparse-checkout", "set", "--sparse-index", "dir", "near"))).toEqual(
    ["removed far/b"],
  );
  const changes = await changedBy(workspace, () => {
    renameSync(repo.path("dir"), repo.path("../moved"));
    symlinkSync("../moved", repo.path("dir"));
  });
  expect(changes).toEqual(["added dir", "removed dir/a"]);
  expect(await changedBy(workspace, () => repo.write({ "../moved/a": "2" }))).toEqual([]);
});

test.runIf(process.platform === "linux")("a name that is not UTF-8 is fingerprinted and snapshotted", async () => {
  const repo = tempRepo();
  const workspace = open(repo);
  const name = Buffer.from(`${repo.root}/caf\xe9`, "latin1");
  expect(await changedBy(workspace, () => writeFileSync(name, "1"))).toEqual(["added caf\\xe9"]);
  const { id } = await workspace.snapshots.take(LIMITS);
  repo.commit();
  expect(repo.git("--git-dir=.agentpack/shadow.git", "rev-parse", `${id}:files`)).toBe(repo.git("rev-parse", "HEAD:"));
});

test("without git, or with one that fails, the ignore files give the same fingerprint", async () => {
  const repo = tempRepo({
    ".gitignore": "\uFEFF*.log\r\n/top\r\nout/\r\n",
    "[a]/.gitignore": "!keep.log\n/x\n!out/\ny/\n",
  });
  const paths = ["top", "a.log", "out/f", "[a]/top", "[a]/keep.log", "[a]/no.log", "[a]/x", "[a]/b/x", "[a]/out/f"];
  repo.write(Object.fromEntries([...paths, "[a]/b/y/f", "local", "..."].map((path) => [path, path])));
  repo.write({ ".git/info/exclude": "local\n" });
  const workspace = open(repo);
  const expected = await fingerprint(workspace);
  repo.write({ ".git/index": "broken" });
  expect(await fingerprint(workspace)).toBe(expected);
  expect(await workspace.repository.state()).toMatchObject({ available: true, branch: "main", changes: null });
  vi.stubEnv("PATH", tempDir());
  expect(await fingerprint(workspace)).toBe(expected);
});

test("a damaged cache is rebuilt, and a damaged manifest gives no answer until it is saved again", async () => {
  const repo = tempRepo({ "dir/a": "1" });
  const workspace = open(repo);
  await sleep(60);
  const first = await workspace.files.scan();
  await first.save();
  const [cache] = filesIn(repo.path(".agentpack/cache"));
  const sound = readFileSync(cache);
  for (const damaged of [Buffer.alloc(sound.length), Buffer.from(sound).fill(1, 62, 66), sound.subarray(0, 30)]) {
    writeFileSync(cache, damaged);
    expect(await fingerprint(workspace)).toBe(first.fingerprint);
    expect(readFileSync(cache)).toEqual(sound);
  }
  for (const file of filesIn(repo.path(".agentpack/shadow.git/manifests"))) {
    writeFileSync(file, Buffer.alloc(statSync(file).size));
  }
  repo.write({ "dir/a": "2" });
  const second = await workspace.files.scan();
  expect(await second.changedSince(first.fingerprint)).toBeNull();
  expect(await second.changedSince("../../HEAD")).toBeNull();
  await first.save();
  expect(await second.changedSince(first.fingerprint)).toEqual([{ path: "dir/a", change: "changed" }]);
});

test("the user's .git stays byte-identical, whatever git variables and monitors are set", async () => {
  const repo = tempRepo({ a: "1" });
  const other = tempRepo();
  repo.git("config", "core.fsmonitor", "touch .git/monitor-ran; false");
  utimesSync(repo.path("a"), 1, 1);
  repo.write({ b: "2" });
  const before = [bytesIn(repo.path(".git")), bytesIn(other.path(".git"))];
  vi.stubEnv("GIT_DIR", other.path(".git"));
  vi.stubEnv("GIT_INDEX_FILE", other.path(".git/index"));
  const workspace = open(repo);
  await workspace.snapshots.take(LIMITS);
  expect((await workspace.repository.state()).changes).toEqual([{ path: "b", change: "added" }]);
  expect([bytesIn(repo.path(".git")), bytesIn(other.path(".git"))]).toEqual(before);
});
