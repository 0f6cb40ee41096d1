import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installedFiles } from "./installed.mjs";
import { material } from "./material.mjs";
import { commitAll, sourceFiles } from "./tree.mjs";

const SOURCE_BYTES = 1_300_000;
const TURNS = 3;
const LOG_BYTES_PER_TURN = 8_000;
const AUTHOR = ["-c", "gc.auto=0", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
const TEST = `require("node:test")("adds", () => require("node:assert").equal(1 + 1, 2));\n`;

/** Real scripts, twenty to a folder, with one test and a log that git ignores. */
function writeProject(sandbox, installed) {
  const { root } = sandbox;
  const scripts = sourceFiles(installed).filter(({ from }) => /\.[jt]s$/.test(from) && statSync(from).size <= 32_000);
  const paths = [];
  for (let bytes = 0; bytes < SOURCE_BYTES; ) {
    const content = readFileSync(scripts[paths.length * 7].from);
    const folder = `src/part-${Math.floor(paths.length / 20)}`;
    mkdirSync(join(root, folder), { recursive: true });
    paths.push(`${folder}/module-${paths.length}.js`);
    writeFileSync(join(root, paths.at(-1)), content);
    bytes += content.length;
  }
  writeFileSync(join(root, "sum.test.js"), TEST);
  writeFileSync(join(root, ".gitignore"), "*.log\n");
  commitAll(sandbox, paths.length + 2);
  return paths;
}

/** A collection that a hook has started runs on after it, and holds this lock while it does. */
async function collectionsOver(root) {
  do await sleep(3000);
  while (existsSync(join(root, ".agentpack", "shadow.git", "collector.lock")));
}

/** Chats in Claude Code, played through the built hooks with no command typed. Set CHATS for fewer than 200. */
export async function manyChats(sandbox) {
  const { root, git, hook, node, agentpack } = sandbox;
  const count = Number(process.env.CHATS ?? 200);
  const installed = installedFiles();
  const { pick, prose, below } = material(installed, "many chats");
  const paths = writeProject(sandbox, installed);
  await agentpack("init", "--gitignore", "local");
  const testOutput = (await node(["--test", "sum.test.js"])).stdout;
  const edits = [];

  for (let n = 0; n < count; n++) {
    const chat = { session_id: `chat-${n}`, transcript_path: join(root, "..", `chat-${n}.jsonl`), cwd: root };
    const fire = (event, fields) => hook("claude", { ...chat, hook_event_name: event, ...fields });
    await fire("SessionStart", { source: "startup" });
    for (let turn = 0; turn < TURNS; turn++) {
      await fire("UserPromptSubmit", { prompt: prose(2) });
      for (let edit = 0; edit < 1 + (turn % 2); edit++) {
        const file = join(root, pick(paths));
        const lines = readFileSync(file, "utf8").split("\n");
        const added = Array.from({ length: 1 + below(6) }, () => `// ${prose()}`).join("\n");
        writeFileSync(file, lines.toSpliced(below(lines.length), 0, added).join("\n"));
        const tool_input = { file_path: file, old_string: "", new_string: added };
        const call = { tool_name: "Edit", tool_input, tool_use_id: `edit-${n}-${turn}-${edit}` };
        await fire("PostToolUse", { ...call, tool_response: { filePath: file } });
        edits.push({ turn: n * TURNS + turn, line: added.split("\n")[0] });
      }
      appendFileSync(join(root, "server.log"), `${randomBytes(LOG_BYTES_PER_TURN / 2).toString("hex")}\n`);
      if (turn === TURNS - 1) {
        const call = { tool_name: "Bash", tool_input: { command: "node --test" }, tool_use_id: `test-${n}` };
        await fire("PreToolUse", call);
        await fire("PostToolUse", { ...call, tool_response: { stdout: testOutput, stderr: "" } });
      }
      await fire("Stop", { last_assistant_message: prose(5) });
    }
    if (n % 2 === 1) git(...AUTHOR, "commit", "-qam", prose().slice(0, 60));
  }
  // Each hook leaves a mark for a minute, and no person's chats fire hundreds in that time.
  await sleep(61_000);
  await hook("claude", { session_id: "next", cwd: root, hook_event_name: "SessionStart", source: "startup" });
  await collectionsOver(root);

  const log = (statSync(join(root, "server.log")).size / 1e6).toFixed(1);
  assert.equal(git("status", "--porcelain", "--", "server.log"), "", "git should ignore the log");
  return {
    description:
      `${count} chats of ${TURNS} turns, ${edits.length / count} edits and a test run, with a commit after every second,\n` +
      `on ${paths.length} files (${SOURCE_BYTES / 1e6} MB) beside an ignored log that grows to ${log} MB`,
    turns: count * TURNS,
    earlyEdit: edits.find(({ turn }) => turn === TURNS),
  };
}
