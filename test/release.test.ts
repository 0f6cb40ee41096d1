import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { cleanEnv, folder, tempRepo } from "#kit";

const checkout = folder(fileURLToPath(new URL("..", import.meta.url)));
const CHANGESET = createRequire(import.meta.url).resolve("@changesets/cli/bin.js");
const within = (dir, file) => readdirSync(checkout.path(dir)).map((name) => `${dir}/${name}${file}`);
const manifests = within("packages", "/package.json");

/** Runs `changeset version` on a copy of the workspace's manifests, with these changesets. */
function versioned(changesets) {
  const examples = checkout.git("ls-files", "examples/*/package.json").split("\n");
  const copied = ["package.json", "pnpm-workspace.yaml", ".changeset/config.json", ...manifests, ...examples];
  const copy = tempRepo({ ...Object.fromEntries(copied.map((path) => [path, checkout.read(path)])), ...changesets });
  symlinkSync(checkout.path("node_modules"), copy.path("node_modules"), "junction");
  execFileSync(process.execPath, [CHANGESET, "version"], { cwd: copy.root, env: cleanEnv(), stdio: "pipe" });
  return copy;
}

const versionsIn = (repo) => [...new Set(manifests.map((path) => JSON.parse(repo.read(path)).version))];

test("a minor change to core gives every package the next minor version, and none a major", () => {
  const [major, minor] = versionsIn(checkout)[0].split(".").map(Number);
  const copy = versioned({ ".changeset/change.md": '---\n"@agentpack/core": minor\n---\n\nRemember more.\n' });
  expect(versionsIn(copy)).toEqual([`${major}.${minor + 1}.0`]);
  expect(copy.read("packages/core/CHANGELOG.md")).toContain("Remember more.");
});

test("only @agentpack packages are published, and none makes npm fetch a package that is not", () => {
  const all = ["package.json", ...manifests].map((path) => JSON.parse(checkout.read(path)));
  const published = all.filter((manifest) => !manifest.private);
  const unpublished = all.filter((manifest) => manifest.private).map(({ name }) => name);
  expect(unpublished).toEqual(["agentpack", "agentpack-cli"]);
  expect(published.map(({ name }) => name)).toContain("@agentpack/pipeline");
  for (const { name, dependencies, peerDependencies, optionalDependencies } of published) {
    expect(name).toMatch(/^@agentpack\//);
    // A range can name a package too, as "npm:agentpack-cli@1" does.
    const fetched = Object.entries({ ...dependencies, ...peerDependencies, ...optionalDependencies }).flat();
    expect(fetched.join("\n"), name).not.toMatch(/^((npm|workspace):)?agentpack(-cli)?(@|$)/m);
  }
});

const waiting = within(".changeset", "").filter((path) => path.endsWith(".md"));

test.runIf(waiting.length > 0)("the waiting changesets give every package the same new version", () => {
  const versions = versionsIn(versioned(Object.fromEntries(waiting.map((path) => [path, checkout.read(path)]))));
  expect(versions).toHaveLength(1);
  expect(versions).not.toEqual(versionsIn(checkout));
});
