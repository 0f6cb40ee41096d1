/** The source of OpenCode's plugin. `argv` is the whole command that answers it, ending in `hook opencode`. */
export const opencodePlugin = (
  argv: string[],
): string => `// Written by \`agentpack install\`, which replaces any edits.
import { spawn, spawnSync } from "node:child_process";

const [program, ...args] = ${JSON.stringify(argv)};
const CHANGES = ["bash", "write", "edit", "multiedit", "patch", "apply_patch"];
const WATCHED = [...CHANGES, "read", "todowrite"];

function parse(reply) {
  try {
    return JSON.parse(reply) ?? {};
  } catch {
    return {};
  }
}

export const Agentpack = async ({ directory, client }) => {
  // Windows runs a .cmd file only through its shell.
  const shell = process.platform === "win32" && !program.endsWith(".exe");
  const file = shell ? '"' + program + '"' : program;
  const options = { cwd: directory, shell, timeout: 10000, stdio: ["pipe", "pipe", "ignore"], windowsHide: true };
  const chats = new Map();
  const parents = new Map();

  // A subagent's work belongs to the chat that started it.
  const chatId = (id) => (parents.has(id) ? chatId(parents.get(id)) : id);
  const payload = (id, fields) => JSON.stringify({ cwd: directory, sessionID: chatId(id), ...fields });

  function chat(id) {
    if (!chats.has(chatId(id))) chats.set(chatId(id), { source: "resume" });
    return chats.get(chatId(id));
  }

  // A command that is missing or fails has no advice.
  const ask = (id, fields) =>
    new Promise((resolve, reject) => {
      const child = spawn(file, args, options);
      let reply = "";
      child.on("error", reject).on("close", () => resolve(parse(reply)));
      child.stdout.setEncoding("utf8").on("data", (text) => (reply += text));
      child.stdin.on("error", () => {}).end(payload(id, fields));
    }).catch(() => ({}));

  // Asked once and kept, so that the system prompt stays the same, and cached, until the next compaction.
  const resume = (id) => (chat(id).resume ??= ask(id, { event: "start", source: chat(id).source }));

  async function stop(id) {
    const state = chat(id);
    const input = payload(id, { event: "stop", message: state.message, again: state.sentBack });
    state.message = undefined;
    // Blocking, because "opencode run" exits without waiting for event handlers.
    const { sendBack } = parse(spawnSync(file, args, { ...options, input, encoding: "utf8" }).stdout);
    if (!sendBack || state.sentBack) return;
    state.sentBack = true;
    const parts = [{ type: "text", text: sendBack, synthetic: true }];
    await client.session.promptAsync({ path: { id }, body: { parts } });
  }

  return {
    async "chat.message"({ sessionID }, { parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (typed.length === 0 || parents.has(sessionID)) return;
      await resume(sessionID);
      chat(sessionID).sentBack = false;
      const prompt = typed.map((part) => part.text).join("\\n");
      chat(sessionID).note = (await ask(sessionID, { event: "prompt", prompt })).context;
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID) return;
      const { context } = await resume(sessionID);
      system.push(...[context, chat(sessionID).note].filter(Boolean));
    },
    async "experimental.text.complete"({ sessionID }, { text }) {
      if (!parents.has(sessionID)) chat(sessionID).message = text;
    },
    async "tool.execute.before"({ tool, sessionID, callID }, output) {
      if (!CHANGES.includes(tool)) return;
      const { deny } = await ask(sessionID, { event: "before", tool, callID, args: output.args });
      if (deny) throw new Error(deny);
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, output) {
      if (!(WATCHED.includes(tool) || /agentpack.*_task$/.test(tool)) || !output) return;
      const ended = tool === "bash" ? { output: output.output, exit: output.metadata?.exit } : {};
      const { context } = await ask(sessionID, { event: "after", tool, callID, args, ...ended });
      if (context) output.output += "\\n\\n" + context;
    },
    async event({ event: { type, properties } }) {
      if (type === "session.created") {
        const { id, parentID } = properties.info;
        if (parentID) parents.set(id, parentID);
        else chat(id).source = "startup";
      }
      if (parents.has(properties?.sessionID)) return;
      if (type === "session.compacted") Object.assign(chat(properties.sessionID), { source: "compact", resume: null });
      if (type === "session.idle") await stop(properties.sessionID).catch(() => {});
    },
  };
};
`;
