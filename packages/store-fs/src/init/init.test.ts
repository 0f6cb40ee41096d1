import { existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { folder, tempDir, tempRepo } from "#kit";
import { contents, packIn } from "../../test/kit.ts";
import { fsStore, initPack, locate } from "../index.ts";

afterEach(() => vi.unstubAllEnvs());

const init = async (project, gitignore) => initPack(await locate(project.root), { gitignore });

test("a store works as soon as init has run, and a second init changes nothing", async () => {
  const repo = tempRepo();
  const store = fsStore(await locate(repo.root));
  await expect(store.config()).rejects.toMatchObject({
    code: "no-pack",
    hint: expect.stringContaining("agentpack init --gitignore local"),
  });
  await store.writeView("cache/a", "");
  expect(existsSync(store.location)).toBe(false);
  expect(await init(repo)).toEqual({ created: true, packDir: store.location, ignoreFile: repo.path(".gitignore") });
  const config = { packFormat: 1, projectName: "repo", defaultBudget: 4000, redactions: [], gateMode: "warn" };
  expect(await store.config()).toEqual(config);
  expect(repo.git("--git-dir=.agentpack/shadow.git", "rev-parse", "--is-bare-repository")).toBe("true");
  const before = contents(repo.root);
  expect((await init(repo)).created).toBe(false);
  expect(contents(repo.root)).toEqual(before);
});

test.each(["project", "local"])(
  "in mode %s, git clean, stash and add leave the pack alone on any branch",
  async (mode) => {
    const repo = tempRepo();
    repo.git("branch", "old");
    await init(repo, mode);
    repo.commit();
    await (await packIn(repo)).add("a", "wide");
    const before = contents(repo.path(".agentpack"));
    for (const branch of ["main", "old"]) {
      repo.git("checkout", branch);
      for (const command of ["clean -xfd", "stash -a", "add -A"]) {
        repo.write({ "scratch.txt": command });
        repo.git(...command.split(" "));
        expect(contents(repo.path(".agentpack"))).toEqual(before);
      }
      expect(repo.git("status", "--porcelain")).toBe("A  scratch.txt");
    }
  },
);

test("mode none leaves the pack to be committed", async () => {
  const repo = tempRepo();
  expect((await init(repo, "none")).ignoreFile).toBeNull();
  repo.commit();
  expect(repo.git("ls-files")).toContain(".agentpack/config.json");
});

test("outside a repository the pack gets no .git file", async () => {
  const project = folder(tempDir());
  await init(project);
  expect(existsSync(project.path(".agentpack/.git"))).toBe(false);
});

test("mode user writes the file that git reads", async () => {
  const [repo, home] = [tempRepo(), folder(tempDir())];
  vi.stubEnv("HOME", home.root);
  vi.stubEnv("XDG_CONFIG_HOME", "");
  expect((await init(repo, "user")).ignoreFile).toBe(home.path(".config/git/ignore"));
  repo.git("config", "core.excludesFile", "~/my ignores");
  await init(repo, "user");
  expect(home.read("my ignores")).toBe(".agentpack/\n");
});

const wide = (text) => Buffer.from(text, "utf16le");
test.each([
  ["no last newline", "dist", "\n.agentpack/\n"],
  ["CRLF and a BOM", "\uFEFFdist\r\n", ".agentpack/\r\n"],
  ["Latin-1", Buffer.from("café\n", "latin1"), ".agentpack/\n"],
  ["UTF-16", wide("\uFEFFdist\r\n"), wide(".agentpack/\r\n")],
  ["the entry in another spelling", "\uFEFF/.agentpack\r\n", ""],
  ["the entry in a comment", "# .agentpack/\n", ".agentpack/\n"],
])("an ignore file with %s keeps its bytes", async (_what, before, added) => {
  const repo = tempRepo({ ".gitignore": before });
  await init(repo);
  await init(repo);
  expect(readFileSync(repo.path(".gitignore"))).toEqual(Buffer.concat([Buffer.from(before), Buffer.from(added)]));
});

test("a .gitignore that is a link is not written through", async () => {
  const repo = tempRepo();
  symlinkSync(repo.path("../outside"), repo.path(".gitignore"));
  expect((await init(repo)).ignoreFile).toBe(repo.path(".git/info/exclude"));
  expect(existsSync(repo.path("../outside"))).toBe(false);
});

test("everything in the pack is for its owner only", async () => {
  const pack = await packIn(tempRepo());
  await pack.add("a", "wide");
  await pack.add("b", "evidence");
  await pack.store.writeView("cache/deep/view.json", "{}");
  const paths = ["", ...Object.keys(contents(pack.place.packDir))];
  expect(paths.filter((path) => statSync(pack.path(".agentpack", path)).mode & 0o077)).toEqual([]);
});
