import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const spec = "context-mode@1.0.169";

const REPOSITORY = "https://github.com/mksglu/context-mode";
const KEPT = fileURLToPath(new URL("../../../node_modules/.cache/bench-peers", import.meta.url));

/** Gives its folder. The first time, this compiles its SQLite binding for this Node, which takes minutes. */
export function install() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  // On an older one it works, but starts a second process in every hook, which would be unfair to time.
  assert.ok(major > 22 || (major === 22 && minor >= 5), `${spec} asks for Node 22.5 or later. Run this under one.`);
  const prefix = join(KEPT, `${spec}-${process.versions.modules}`);
  const dir = join(prefix, "node_modules", "context-mode");
  if (!existsSync(join(dir, "node_modules", "better-sqlite3", "build", "Release", "better_sqlite3.node"))) {
    mkdirSync(prefix, { recursive: true });
    const nodeDir = dirname(dirname(process.execPath));
    const env = {
      ...process.env,
      PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
      npm_config_build_from_source: "true",
      ...(existsSync(join(nodeDir, "include", "node")) && { npm_config_nodedir: nodeDir }),
    };
    const npm = (...args) => execFileSync("npm", [...args, "--prefix", prefix], { cwd: prefix, env, stdio: "pipe" });
    // Its own install script edits the user's settings. Its hooks look for the binding in their own folder.
    npm("install", "--ignore-scripts", "--install-strategy=shallow", "--no-audit", "--no-fund", spec);
    npm("rebuild", "better-sqlite3");
  }
  assert.equal(JSON.parse(readFileSync(join(dir, "package.json"), "utf8")).repository.url, REPOSITORY);
  return dir;
}

/** Its hooks as its plugin declares them, and the variables that Claude Code gives a plugin. */
export const hooksOf = (dir) => ({
  hooks: JSON.parse(readFileSync(join(dir, "hooks", "hooks.json"), "utf8")).hooks,
  env: { CLAUDE_PLUGIN_ROOT: dir },
});
