import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedFiles } from "./installed.mjs";
import { material } from "./material.mjs";
import { commitTree } from "./tree.mjs";

const CHATS = 500;
const TURNS = 40;
const WRITTEN = 12;

/** Claude Code's transcripts in the scratch HOME, of 40 turns each. Each turn reads, edits, tests and answers. */
export function transcripts(sandbox, chats = CHATS, paths = commitTree(sandbox, installedFiles(), 2000).paths) {
  const { root } = sandbox;
  const installed = installedFiles();
  const { pick, prose, below, id } = material(installed, "past");
  const files = paths
    .map((path) => ({ path, lines: readFileSync(join(root, path), "utf8").split("\n") }))
    .filter(({ path, lines }) => /\.[cm]?[jt]s$/.test(path) && lines.length > 200 && lines.join().length < 40_000);
  const folder = join(root, "..", "home", ".claude", "projects", "repo");
  mkdirSync(folder, { recursive: true });
  let [time, bytes] = [Date.now() - 200 * 86_400_000, 0];
  for (let chat = 0; chat < chats; chat++) {
    const rows = [];
    const say = (type, content, more) => {
      time += 100_000;
      const envelope = { type, uuid: id(), sessionId: `chat-${chat}`, cwd: root, timestamp: new Date(time) };
      rows.push(JSON.stringify({ ...envelope, message: { role: type, content }, ...more }));
    };
    const call = (name, input, content, toolUseResult) => {
      const tool_use_id = id();
      say("assistant", [{ type: "tool_use", id: tool_use_id, name, input }]);
      say("user", [{ type: "tool_result", tool_use_id, content, is_error: false }], { toolUseResult });
    };
    for (let turn = 0; turn < TURNS; turn++) {
      // One file is edited in every chat.
      const { path, lines } = turn === 0 ? files[0] : pick(files);
      const [file_path, at] = [join(root, path), below(lines.length - WRITTEN)];
      const written = turn === 0 && chat > 0 ? [prose()] : lines.slice(at, at + WRITTEN);
      const shown = lines.join("\n").slice(0, 5300);
      say("user", `${prose(2)} Ticket quokka${chat}x${turn}.`);
      call("Read", { file_path }, shown, { file: { content: shown } });
      call("Edit", { file_path, old_string: "// To do", new_string: written.join("\n") }, "Updated.");
      call("Bash", { command: "npm test" }, "# pass 12\n# fail 0");
      say("assistant", [{ type: "text", text: prose(8) }]);
      say("system", undefined, { subtype: "turn_duration" });
    }
    const text = `${rows.join("\n")}\n`;
    writeFileSync(join(folder, `chat-${chat}.jsonl`), text);
    bytes += Buffer.byteLength(text);
  }
  return {
    description: `${(bytes / 1e6).toFixed(0)} MB of transcripts, with ${chats * TURNS} turns in ${chats} chats`,
    folder,
    hot: files[0].path,
    turns: chats * TURNS,
    async startOver() {
      for (const made of [".agentpack", ".git/agentpack"]) rmSync(join(root, made), { recursive: true, force: true });
      await sandbox.agentpack("init", "--gitignore", "local");
    },
  };
}

/** The same, imported. */
export async function pastChats(sandbox, chats = CHATS) {
  const project = transcripts(sandbox, chats);
  await project.startOver();
  assert.equal((await sandbox.json("import", "--all")).turns, project.turns);
  /** One more turn, as a live chat adds between two questions. */
  const ask = (prompt) =>
    sandbox.hook("claude", { session_id: "live", cwd: sandbox.root, hook_event_name: "UserPromptSubmit", prompt });
  return { ...project, description: `${project.turns} imported turns in ${chats} chats, and a live chat`, ask };
}
