import { execFileSync } from "node:child_process";
import { chmodSync, renameSync, rmSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { tempRepo } from "#kit";
import { filesIn, LIMITS, open } from "../../test/kit.ts";

const shadow = (repo, ...args) => repo.git("--git-dir=.agentpack/shadow.git", ...args);
const objectFile = (repo, oid) => repo.path(".agentpack/shadow.git/objects", oid.slice(0, 2), oid.slice(2));

test("a snapshot holds raw bytes, names what it skips, and satisfies git fsck", async () => {
  const repo = tempRepo({ ".gitignore": "*.log\ndeps/\n", ".gitattributes": "* text=auto\n", crlf: "a\r\nb" });
  repo.write({ "x.log": "1", "deps/p/i.js": "2", big: "x".repeat(101), secret: "3", "sub/f": "4", "a\\b": "5" });
  repo.git("init", "sub");
  symlinkSync("deps", repo.path("link"));
  execFileSync("mkfifo", [repo.path("pipe")]);
  const { snapshots, files } = open(repo);
  const options = { maxFileBytes: 100, exclude: (path) => path === "secret" };
  const snapshot = await snapshots.take(options);
  expect(snapshot.skipped).toEqual([
    { path: "big", reason: "too-large" },
    { path: "deps", reason: "ignored-folder" },
    { path: "pipe", reason: "special-file" },
    { path: "secret", reason: "excluded" },
    { path: "sub", reason: "nested-repository" },
  ]);
  const held = shadow(repo, "ls-tree", "-rz", "--name-only", `refs/snapshots/${snapshot.id}:files`);
  expect(held).toBe(".gitattributes\0.gitignore\0a\\b\0crlf\0link\0x.log\0");
  expect(shadow(repo, "show", `${snapshot.id}:files/crlf`)).toBe("a\r\nb");
  expect(JSON.parse(shadow(repo, "show", `${snapshot.id}:meta.json`)).ignored).toEqual(["x.log"]);
  expect(snapshot.fingerprint).toBe((await files.scan()).fingerprint);
  expect(await snapshots.take(options)).toEqual({ ...snapshot, scan: expect.anything() });

  const whole = await snapshots.take({ ...options, includeIgnored: true });
  expect(shadow(repo, "show", `${whole.id}:files/deps/p/i.js`)).toBe("2");
  expect(whole.fingerprint).toBe(snapshot.fingerprint);
  expect(shadow(repo, "fsck", "--full")).toBe("");
  expect(filesIn(repo.path(".agentpack/shadow.git")).filter((path) => statSync(path).mode & 0o77)).toEqual([]);
});

test("patches turn the earlier files into the later ones under git apply", async () => {
  const lines = (seed) => Array.from({ length: 30_000 }, (_, n) => `${(n * seed) % 30_011}\n`).join("");
  const files = {
    a: "1\n2\n3",
    gone: "x\n",
    old: "moved\n",
    run: "sh\n",
    crlf: "a\r\nb\r\n",
    huge: `top\n${lines(7)}end`,
  };
  const repo = tempRepo(files);
  const { snapshots } = open(repo);
  const first = await snapshots.take(LIMITS);
  repo.write({ a: "1\nzwei\n3\n", "gone2/日本": "y", empty: "", crlf: "a\r\nc\r\n", huge: `top\n${lines(11)}end` });
  repo.remove("gone");
  renameSync(repo.path("old"), repo.path("new"));
  chmodSync(repo.path("run"), 0o755);
  const diffs = await snapshots.diff(first.id, null, { ...LIMITS, patch: true });
  expect(diffs.map(({ change, path }) => `${change} ${path}`).join()).toBe(
    "changed a,changed crlf,added empty,removed gone,added gone2/日本,changed huge,renamed new,changed run",
  );
  const second = await snapshots.take(LIMITS);
  const stored = await snapshots.diff(first.id, second.id, { ...LIMITS, patch: true, only: (path) => path !== "huge" });
  expect(stored).toEqual(diffs.filter(({ path }) => path !== "huge"));

  const copy = tempRepo(files);
  copy.write({ "../patch": diffs.map(({ patch }) => patch).join("") });
  copy.git("apply", "../patch");
  expect((await open(copy).files.scan()).fingerprint).toBe(second.fingerprint);
});

test("a binary file gets one line, and a skipped file is neither added nor removed", async () => {
  const repo = tempRepo({ image: "\0a", grows: "1", shrinks: "x".repeat(50) });
  repo.write({ "data/x.db": "1" });
  const { snapshots } = open(repo);
  const { id } = await snapshots.take({ maxFileBytes: 20 });
  repo.write({ image: "\0b", grows: "x".repeat(50), shrinks: "1", ".git/info/exclude": "data/\n" });
  expect(await snapshots.diff(id, null, { maxFileBytes: 20, patch: true })).toEqual([
    { path: "image", change: "changed", patch: "Binary files a/image and b/image differ\n" },
  ]);
});

test("a lost or torn object is reported as damage, and the next snapshot mends it", async () => {
  const repo = tempRepo({ "dir/a": "some content" });
  const { snapshots } = open(repo);
  const { id } = await snapshots.take(LIMITS);
  const names = [`${id}:files/dir/a`, `${id}:files/dir`, `${id}:meta.json`, id];
  for (const path of names.map((name) => objectFile(repo, shadow(repo, "rev-parse", name)))) {
    for (const damage of [rmSync, truncateSync, (file) => truncateSync(file, 12)]) {
      damage(path);
      repo.write({ "dir/a": "edited" });
      const diff = snapshots.diff(id, null, { ...LIMITS, patch: true });
      await expect(diff).rejects.toMatchObject({ code: "damaged-snapshot" });
      repo.write({ "dir/a": "some content" });
      await snapshots.take(LIMITS);
      expect(shadow(repo, "fsck", "--full")).toBe("");
    }
  }
  await expect(snapshots.diff("0".repeat(40), null, LIMITS)).rejects.toMatchObject({ code: "no-snapshot" });
});

test("snapshots taken side by side agree, and stay readable after git gc", async () => {
  const repo = tempRepo(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`d${n % 5}/f${n}`, `${n}`])));
  const { snapshots } = open(repo);
  const taken = await Promise.all([1, 2, 3].map(() => snapshots.take(LIMITS)));
  expect(new Set(taken.map(({ id }) => id)).size).toBe(1);
  shadow(repo, "gc", "--prune=now");
  repo.write({ "d0/f0": "new" });
  const [diff] = await snapshots.diff(taken[0].id, null, { ...LIMITS, patch: true });
  expect(diff.patch).toContain("-0\n");
});

test("a file that moved and was edited is a rename from its closest source, with a patch that applies", async () => {
  const text = (word, from, to) => Array.from({ length: to - from }, (_, n) => `${word} ${from + n}\n`).join("");
  const files = { distant: text("line", 8, 28), near: text("line", 0, 20), rewritten: text("old", 0, 20) };
  const repo = tempRepo(files);
  const { snapshots } = open(repo);
  const { id } = await snapshots.take(LIMITS);
  for (const path of Object.keys(files)) repo.remove(path);
  repo.write({ "src/moved": text("line", 1, 22), fresh: text("old", 0, 5) + text("new", 5, 20) });
  const diffs = await snapshots.diff(id, null, { ...LIMITS, patch: true });
  expect(diffs.map(({ patch, ...change }) => change)).toEqual([
    { path: "distant", change: "removed" },
    { path: "fresh", change: "added" },
    { path: "rewritten", change: "removed" },
    { path: "src/moved", change: "renamed", from: "near" },
  ]);
  const later = await snapshots.take(LIMITS);
  expect(await snapshots.diff(id, later.id, { ...LIMITS, patch: true })).toEqual(diffs);
  const copy = tempRepo(files);
  copy.write({ "../patch": diffs.map(({ patch }) => patch).join("") });
  copy.git("apply", "../patch");
  expect((await open(copy).files.scan()).fingerprint).toBe(later.fingerprint);
});

test("a difference is marked when git ignores its path on either side", async () => {
  const repo = tempRepo({ ".gitignore": "was\n.env\n", was: "1", ".env": "KEY=1", plain: "1" });
  repo.write({ becomes: "1" });
  const { snapshots } = open(repo);
  const { id } = await snapshots.take(LIMITS);
  repo.write({ ".gitignore": "becomes\n", was: "2", becomes: "2", plain: "2" });
  renameSync(repo.path(".env"), repo.path("settings"));
  const marked = (await snapshots.diff(id, null, LIMITS)).filter(({ ignored }) => ignored);
  expect(marked.map(({ path }) => path)).toEqual(["becomes", "settings", "was"]);
});

test("a snapshot reports both phases to their end, and its scan names what changed", async () => {
  const repo = tempRepo({ a: "1", b: "2" });
  const { snapshots } = open(repo);
  const events = [];
  const first = await snapshots.take({ ...LIMITS, onProgress: (event) => events.push(event) });
  expect(events[0]).toEqual({ phase: "scan", done: 0, total: null });
  expect(events).toContainEqual({ phase: "scan", done: 2, total: 2 });
  expect(events.at(-1)).toEqual({ phase: "snapshot", done: 2, total: 2 });
  repo.write({ b: "3" });
  const { scan } = await snapshots.take(LIMITS);
  expect(await scan.changedSince(first.fingerprint)).toEqual([{ path: "b", change: "changed" }]);
});
