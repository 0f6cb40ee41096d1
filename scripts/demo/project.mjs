import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";

const SOURCE = ["LICENSE", "README.md", "package.json", "index.js", "posix.js", "lib"];

/** Commits a copy of the installed picomatch under `scratch`, and installs the hooks in it. */
export function openProject(scratch, bin) {
  const picomatch = dirname(createRequire(import.meta.url).resolve("picomatch/package.json"));
  const root = join(scratch, "picomatch");
  const env = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: join(scratch, "home"),
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const run = (program, ...args) => execFileSync(program, args, { cwd: root, env, stdio: "pipe" });

  mkdirSync(env.HOME);
  for (const name of SOURCE) cpSync(join(picomatch, name), join(root, name), { recursive: true });
  // The guides have the reader install the library here.
  writeFileSync(join(root, ".gitignore"), "node_modules/\n");
  run("git", "init", "-b", "main");
  run("git", "add", "-A");
  run("git", "-c", "user.name=demo", "-c", "user.email=demo@example.invalid", "commit", "-m", "Import picomatch");
  run(process.execPath, bin, "install", "claude", "codex", "--write");
  return { root, env };
}
