import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { cleanEnv } from "#kit";
import { gitWorkspace } from "../src/index.ts";
import { gitFoldersAt } from "../src/repository/head.ts";

export const LIMITS = { maxFileBytes: 1 << 20 };

export const placeOf = ({ root }, cwd = root) => ({
  cwd,
  root,
  packDir: join(root, ".agentpack"),
  worktree: ".",
  git: gitFoldersAt(root),
});

export function open(repo, cwd = repo.root) {
  mkdirSync(repo.path(".agentpack"), { recursive: true });
  repo.write({ ".agentpack/.gitignore": "*\n" });
  return gitWorkspace(placeOf(repo, cwd));
}

/** Saves a scan, makes the edit, and lists what a second scan says has changed. */
export async function changedBy(workspace, edit) {
  const before = await workspace.files.scan();
  await before.save();
  await edit();
  const changes = await (await workspace.files.scan()).changedSince(before.fingerprint);
  return changes?.map(({ change, path }) => `${change} ${path}`);
}

export const filesIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile())
    .sort();

export const bytesIn = (dir) =>
  filesIn(dir).map((path) => `${path} ${createHash("sha1").update(readFileSync(path)).digest("hex")}`);

/** Bundles the package into `dir`, and gives ways to run code with a `workspace` in a process of its own. */
export async function bundle(dir) {
  const here = (path) => fileURLToPath(new URL(path, import.meta.url));
  await build({
    config: false,
    entry: { index: here("../src/index.ts") },
    tsconfig: here("../tsconfig.json"),
    outDir: dir,
    outExtension: () => ({ js: ".mjs" }),
    format: "esm",
    noExternal: [/./],
    removeNodeProtocol: false,
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
    silent: true,
  });
  const args = (repo, code) => [
    "--input-type=module",
    "-e",
    `import { gitWorkspace } from ${JSON.stringify(join(dir, "index.mjs"))};
     const workspace = gitWorkspace(${JSON.stringify(placeOf(repo))}); ${code}`,
  ];
  return {
    start: (repo, code, options = {}) => spawn(process.execPath, args(repo, code), { env: cleanEnv(), ...options }),
    run: (repo, code, options = {}) =>
      spawnSync(process.execPath, args(repo, code), { env: cleanEnv(), encoding: "utf8", ...options }),
  };
}
