// Installs the pinned clients if need be, then runs the suite cut off from the network. Arguments go to vitest.
// With `--install`, it only installs.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function run([program, ...args]) {
  const { status, error } = spawnSync(program, args, { cwd: here("."), stdio: "inherit" });
  if (error) console.error(`Cannot start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function installClients() {
  const lock = readFileSync(here("package-lock.json"), "utf8");
  const stamp = here("node_modules/.installed-lock");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  // Follows the lockfile too. `npm ci` would refuse it, because it lists only some of OpenCode's platform builds.
  run(["npm", "install", "--no-save", "--no-audit", "--no-fund"]);
  writeFileSync(stamp, lock);
}

/** The words that put a command in a network namespace with only loopback, or none where that cannot be done. */
function isolation() {
  const loopbackUp = '(PATH="$PATH:/usr/sbin:/sbin"; ip link set lo up || ifconfig lo up) && exec "$@"';
  const inside = ["sh", "-c", loopbackUp, "sh"];
  // An ordinary user is root just long enough to bring loopback up: Codex keeps a folder in /tmp for each user id.
  const ownIds = ["unshare", `--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`];
  for (const args of [
    ["-n", ...inside],
    ["-rn", ...inside, ...ownIds],
  ]) {
    if (spawnSync("unshare", [...args, "true"]).status === 0) return ["unshare", ...args];
  }
  console.error("No network namespace can be made here, so only their settings keep the clients offline.");
  return [];
}

installClients();
if (process.argv[2] !== "--install")
  run([...isolation(), process.execPath, here("../node_modules/vitest/vitest.mjs"), "run", ...process.argv.slice(2)]);
