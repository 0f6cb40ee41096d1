import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BIN, cleanEnv, folder, tempDir } from "#kit";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const PAGES = [
  "README.md",
  "e2e/README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));

export const read = (page) => readFileSync(join(ROOT, page), "utf8");

export const fencesOf = (page) =>
  [...read(page).matchAll(/^```(\w*)(?: title="(.*)")?.*\n([\s\S]*?)^```$/gm)].map(([, language, title, body]) => ({
    language,
    title,
    body,
  }));

export const blocksOf = (page, language) =>
  fencesOf(page).flatMap((fence) => (fence.language === language ? fence.body : []));

/** Runs a script in a shell that has the built command on its PATH, and an empty home. */
export function shell(script, cwd) {
  const tools = folder(tempDir());
  tools.write({ agentpack: `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(tools.path("agentpack"), 0o755);
  const env = cleanEnv({
    PATH: tools.root + delimiter + process.env.PATH,
    HOME: tools.root,
    npm_config_update_notifier: "false",
  });
  return spawnSync("sh", ["-c", `exec 2>&1\n${script}`], { cwd, env, encoding: "utf8", input: "" });
}
