import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { FULL, folder, tempDir, tempRepo } from "#kit";
import { expectHandoff, npm, run, userWith } from "./user.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const manifestOf = (dir) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));

async function tarball(source) {
  const dir = tempDir();
  await run(join(ROOT, source), process.env, "pnpm", "pack", "--pack-destination", dir);
  return join(dir, readdirSync(dir)[0]);
}

/** The git URL of the committed HEAD. What is not committed is not in it. */
const gitUrl = () => `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}#${folder(ROOT).git("rev-parse", "HEAD")}`;

function emptyProject() {
  const project = folder(tempDir());
  project.write({ "package.json": '{ "private": true }' });
  return project;
}

/** One small package that brings nothing else, and runs nothing when it is installed. */
function expectLean(modules) {
  const names = readdirSync(modules).filter((name) => !name.startsWith("."));
  expect(names).toHaveLength(1);
  const dir = join(modules, names[0]);
  const files = readdirSync(dir, { recursive: true });
  const bytes = files.reduce((sum, file) => sum + statSync(join(dir, file)).size, 0);
  console.log(`${names[0]}: ${(bytes / 1e6).toFixed(2)} MB installed`);
  expect(bytes).toBeLessThan(5e6);
  expect(files.filter((file) => /node_modules|\.(node|gyp|wasm)$/.test(file))).toEqual([]);
  expect(readFileSync(join(dir, "LICENSE"), "utf8")).toBe(readFileSync(join(ROOT, "LICENSE"), "utf8"));

  const { scripts = {}, bin, ...manifest } = manifestOf(dir);
  expect(Object.keys(scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
  expect(Object.keys(manifest).filter((key) => /dependencies$/i.test(key) && key !== "devDependencies")).toEqual([]);
  const notices = readFileSync(join(dir, bin.agentpack, "../THIRD-PARTY-NOTICES.txt"), "utf8");
  const bundled = [...notices.matchAll(/^-{80}\n\n(\S+) \d/gm)].map(([, name]) => name);
  expect(bundled).toEqual(expect.arrayContaining(["isomorphic-git", "preact", "valibot"]));
  expect(bundled.filter((name) => /^@(langchain|temporalio)\//.test(name))).toEqual([]);
}

test("the command installs from the release's tarball, with no registry, and hands a task over", async () => {
  const prefix = tempDir();
  await npm(prefix, "install", "-g", "--offline", "--prefix", prefix, await tarball("."));
  expect(readdirSync(join(prefix, "lib/node_modules"))).toContain("agentpack");
  expectLean(join(prefix, "lib/node_modules"));
  await expectHandoff(join(prefix, "bin"));
});

test("one more command adds the pipeline, from its tarball or from a clone, and it sets up a run", async () => {
  const [prefix, clone] = [tempDir(), tempDir()];
  if (FULL) folder(clone).git("clone", ROOT, ".");
  const source = FULL ? ["--install-links", "./packages/pipeline"] : [await tarball("packages/pipeline")];
  await npm(clone, "install", "-g", "--prefix", prefix, ...source);
  const bin = join(prefix, "bin");

  // A dry run looks for an agent, and starts none.
  writeFileSync(join(bin, "codex"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const args = ["--dry-run", "--agent", "codex", "--test-command", "node --test"];
  expect(await run(tempRepo().root, userWith(bin), "agentpack-pipeline", ...args)).toMatch(/triage/i);
});

// Each install from a git URL builds the command anew.
test.runIf(FULL)("the command installs from a git URL into a project", async () => {
  const project = emptyProject();
  await npm(project.root, "install", gitUrl());
  expectLean(project.path("node_modules"));
  await expectHandoff(project.path("node_modules/.bin"));
});

test("the command installs from a git URL for the user", async () => {
  const prefix = tempDir();
  await npm(prefix, "install", "-g", "--install-links", "--prefix", prefix, gitUrl());
  expect(manifestOf(join(prefix, "lib/node_modules/agentpack")).version).toBe(
    manifestOf(join(ROOT, "packages/cli")).version,
  );
  expectLean(join(prefix, "lib/node_modules"));
  await expectHandoff(join(prefix, "bin"));
});
