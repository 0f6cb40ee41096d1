import assert from "node:assert/strict";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { line } from "../report.mjs";

export { manyChats as fixture } from "../project/many-chats.mjs";

/** It fires thousands of hooks, so it runs only when it is named. */
export const slow = true;

const TARGET_MB = 15;
const BLOCK = 4096;

/** What `du` counts on a file system with blocks of 4 KiB, whichever one the benchmark runs on. */
function onDisk(path) {
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return Math.ceil(stats.size / BLOCK) * BLOCK;
  return readdirSync(path).reduce((sum, name) => sum + onDisk(join(path, name)), Math.max(BLOCK, stats.blocks * 512));
}

export async function table({ root, json, turns, earlyEdit }) {
  const pack = onDisk(join(root, ".agentpack"));
  const snapshots = onDisk(join(root, ".agentpack", "shadow.git"));
  const chats = onDisk(join(root, ".git", "agentpack"));

  // Small must not mean that something was never kept.
  const log = (await json("log", "--limit", String(turns + 1))).turns;
  assert.equal(log.length, turns);
  const early = log.toSorted((a, b) => (a.at < b.at ? -1 : 1))[earlyEdit.turn];
  const { diff } = (await json("show", early.id)).turn;
  assert.ok(diff[0]?.patch.includes(`+${earlyEdit.line}`), "an early turn should still show its diff");
  const { checkpoints } = await json("storage");

  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  const cells = [snapshots, pack - snapshots, chats, pack + chats].map(megabytes);
  return [
    line("MB on disk", "snapshots", "rest of pack", "in .git", "all", "target", "checkpoints"),
    line("disk", ...cells, String(TARGET_MB), String(checkpoints.auto)) +
      (pack + chats > TARGET_MB * 1e6 ? "  MISSED" : ""),
  ];
}
