// Builds the command, or the package that is named, when npm installs or packs it from source. npm cannot install the
// workspace, so pnpm does.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

function pnpm(...args) {
  // Under `npm install -g` these would send the nested installs to the user's global folder.
  const global = /^npm_config_(global|prefix|global_prefix|location)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !global.test(name)));
  const { status, error } = spawnSync("npx", ["-y", "pnpm@10", ...args], {
    // With CI set, pnpm replaces npm's node_modules without asking.
    env: { ...env, CI: "true" },
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (status === 0) return;
  console.error(`Agentpack was not built: ${error?.message ?? `pnpm ${args.join(" ")} failed`}.`);
  console.error("Check that npx can reach your npm registry, and install again.");
  process.exit(1);
}

// pnpm runs this after each install in a checkout, where nobody asked for a build.
const byPnpm = /pnpm[^\\/]*$/.test(process.env.npm_execpath ?? "");
// npm runs this twice in its temporary clone.
const done = process.cwd().includes("git-clone") && existsSync("packages/cli/dist/bin.js");
const [name = "agentpack-cli"] = process.argv.slice(2);

if (!byPnpm && !done) {
  pnpm("install", "--frozen-lockfile", "--ignore-scripts", "--filter", `${name}...`, "--filter", "agentpack");
  pnpm("--config.verify-deps-before-run=false", "--filter", name, "exec", "tsup", "--silent");
}
