import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { BIN, cleanEnv } from "#kit";

export const KIB = 1024;
export const MIB = 1024 * KIB;

const PEAK = fileURLToPath(new URL("../../../scripts/bench/peak.cjs", import.meta.url));

/**
 * Runs the built command under caps on its heap, its peak memory and its processor time, which a busy machine does not
 * use up as it does the clock's. `feed` is a shell line whose output is the command's stdin.
 */
export function capped(repo, args, { heapMb = 64, peakMb = 200, seconds = 20, feed = "cat", input = "" } = {}) {
  const command = [process.execPath, `--max-old-space-size=${heapMb}`, "--require", PEAK, BIN, ...args];
  const options = { cwd: repo.root, env: cleanEnv(), encoding: "utf8", maxBuffer: 1 << 28, input };
  const line = `ulimit -c 0; ulimit -t ${seconds}; ${feed} | "$@"`;
  const { status: code, stdout, stderr } = spawnSync("sh", ["-c", line, "sh", ...command], options);
  const peak = /peak (\d+)\n$/.exec(stderr)?.[1];
  const ran = `agentpack ${args.join(" ").slice(0, 100)}`;
  expect(peak, `${ran} was ended by a cap (${code}): ${stderr.slice(-300)}`).toBeDefined();
  expect(peak / KIB, `peak MB of ${ran}`).toBeLessThan(peakMb);
  return { code, stdout, stderr };
}

export const cappedJson = (repo, args, options) => JSON.parse(capped(repo, ["--json", ...args], options).stdout);
