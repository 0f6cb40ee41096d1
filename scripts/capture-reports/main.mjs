// Captures packages/checks/src/output/fixtures from the real runners on PATH.
// Usage: node scripts/capture-reports/main.mjs <node_modules with the JavaScript runners> [name pattern]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { JAVASCRIPT } from "./javascript.mjs";
import { OTHERS } from "./others.mjs";
import { RUNNERS } from "./runners.mjs";

const [modules, pattern = ""] = process.argv.slice(2);
if (!modules) throw new Error("Give the node_modules directory that holds the JavaScript runners.");
const repository = fileURLToPath(new URL("../..", import.meta.url));
const fixtures = join(repository, "packages/checks/src/output/fixtures");
const PATH = [process.env.PATH, resolve(modules, ".bin"), join(repository, "node_modules/.bin")].join(":");
mkdirSync(join(fixtures, "runners"), { recursive: true });

for (const { tool, files, runs } of [...JAVASCRIPT, ...OTHERS, ...RUNNERS]) {
  if (!new RegExp(pattern).test(tool)) continue;
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "capture-")));
  symlinkSync(resolve(modules), join(cwd, "node_modules"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), `${content}\n`);
  }
  for (const [name, command] of Object.entries(runs)) {
    const env = { ...process.env, PATH, NO_COLOR: "1", LANG: "C.UTF-8", DENO_NO_UPDATE_CHECK: "1", GOPROXY: "off" };
    const run = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], { cwd, env, encoding: "utf8", timeout: 90_000 });
    if (run.error || run.status === 127) {
      console.error(`${tool}.${name}: not captured: ${run.error ?? run.stdout}`);
      process.exitCode = 1;
      continue;
    }
    const text = stripVTControlCharacters(run.stdout)
      .replaceAll(cwd, "/project")
      .replaceAll(dirname(resolve(modules)), "/project")
      .replaceAll(repository, "/project/")
      .replaceAll(homedir(), "/home/user")
      .replace(/(?:\.\.\/)+[\w/]*node_modules\//g, "node_modules/");
    writeFileSync(join(fixtures, `${tool}.${name}.txt`), text);
    console.log(`${tool}.${name}: exit ${run.status}`);
  }
  rmSync(cwd, { recursive: true });
}
