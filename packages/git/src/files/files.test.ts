import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { tempRepo } from "#kit";
import { open } from "../../test/kit.ts";

const sha256 = (content) => createHash("sha256").update(content).digest("hex");

test("typed paths become worktree paths, however they are spelled", async () => {
  const repo = tempRepo({ "src/a.ts": "" });
  symlinkSync(repo.root, repo.path("../alias"));
  symlinkSync("loop", repo.path("loop"));
  const workspace = open(repo, repo.path("src"));
  const typed = [
    "a.ts",
    ".\\new\\b.ts",
    "..",
    "lib/",
    "**/*.ts",
    repo.path("..x"),
    repo.path("../alias/src/c"),
    "../loop",
  ];
  expect(await Promise.all(typed.map(workspace.files.resolve))).toEqual([
    ...["src/a.ts", "src/new/b.ts", ".", "src/lib", "src/**/*.ts", "..x", "src/c", "loop"],
  ]);
  expect(workspace.dir).toBe("src");
});

test("no path leaves the worktree or enters .git or the pack", async () => {
  const repo = tempRepo();
  repo.write({ "../secret": "x", "../repo-2/file": "x" });
  symlinkSync("..", repo.path("up"));
  symlinkSync("../not-yet", repo.path("dangling"));
  symlinkSync(".git/config", repo.path("config"));
  const { files } = open(repo);
  const paths = ["../secret", repo.path("../repo-2/file"), "up/secret", "up/new/x", "dangling", "config", ".git/HEAD"];
  for (const path of [...paths, ".agentpack/.gitignore"]) {
    await expect(files.resolve(path), path).rejects.toMatchObject({ code: "outside-worktree" });
    await expect(files.read(path), path).rejects.toMatchObject({ code: "outside-worktree" });
    expect(await files.digest([path])).toEqual([null]);
  }
});

test("a file is read whole, a missing one is null, and a folder is refused", async () => {
  const content = Buffer.alloc(2_500_000, "abc");
  const { files } = open(tempRepo({ "dir/big": content }));
  expect((await buffer(await files.read("dir/big"))).equals(content)).toBe(true);
  expect(await files.read("dir/big/x")).toBeNull();
  await expect(files.read("dir")).rejects.toMatchObject({ code: "not-a-file" });
});

test("the text hash reads CRLF as LF, also across pieces, and leaves binaries alone", async () => {
  const text = `${"x".repeat((1 << 20) - 1)}\r\nlone\rend\r`;
  const { files } = open(tempRepo({ text, binary: "\0\r\n", "dir/a": "" }));
  expect(await files.digest(["text", "binary", "dir", "none"])).toEqual([
    { hash: sha256(text), textHash: sha256(text.replace("\r\n", "\n")), size: text.length },
    { hash: sha256("\0\r\n"), textHash: sha256("\0\r\n"), size: 3 },
    null,
    null,
  ]);
});
