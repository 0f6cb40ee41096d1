import { folder, tempDir } from "#kit";
import { readEvent } from "../src/hooks/event.ts";
import { agentClients } from "../src/index.ts";

export const timestamp = "2026-01-02T03:04:05.000Z";
export const jsonl = (lines) =>
  lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");

/** Follows the cursors to the end of a file. */
export async function readOn(client, file, { root = "/nowhere", cursor = undefined } = {}) {
  const pages = [];
  do pages.push(await agentClients(root).readTranscript({ client, file, cursor: pages.at(-1)?.cursor ?? cursor }));
  while (pages.at(-1)?.more);
  const past = pages.flatMap((page) => page?.happenings ?? []);
  return { ...pages.at(-1), pages, past, happenings: past.map(({ happening }) => happening) };
}

export function saved(lines, name = "chat.jsonl", beside = {}) {
  const dir = folder(tempDir());
  dir.write({ [name]: jsonl(lines), ...beside });
  return dir.path(name);
}

export const read = (client, lines, options) => readOn(client, saved(lines), options);
export const only = (type, { happenings }) => happenings.filter((happening) => happening.type === type);

/** What a client's hook makes of a payload. */
export const heard = (client, payload) => readEvent(client, () => JSON.stringify(payload), {});
export const hooked = async (client, payload) => (await heard(client, payload))?.happenings ?? [];

let calls = 0;
const claudeLine = (type) => (content, more) => ({
  type,
  sessionId: "s1",
  cwd: "/far/app",
  timestamp,
  message: { content },
  ...more,
});

export const claude = {
  user: claudeLine("user"),
  agent: claudeLine("assistant"),
  system: (subtype) => ({ type: "system", subtype, sessionId: "s1", timestamp }),
  queue: (operation, content) => ({ type: "queue-operation", operation, content, sessionId: "s1", timestamp }),
  tool(name, input, result = {}, more = {}, id = `t${calls++}`) {
    return [
      claude.agent([{ type: "tool_use", id, name, input }], more),
      claude.user([{ type: "tool_result", tool_use_id: id, content: "ok", ...result }], more),
    ];
  },
};

export const codex = {
  line: (type, payload) => ({ timestamp, type, payload }),
  meta: (cwd = "/far/app", more = {}) => codex.line("session_meta", { id: "c1", cwd, ...more }),
  event: (type, rest) => codex.line("event_msg", { type, ...rest }),
  item: (type, rest) => codex.event("item_completed", { item: { type, ...rest } }),
  asks: (text) => codex.item("UserMessage", { content: [{ type: "text", text }] }),
  message: (role, ...texts) =>
    codex.line("response_item", { type: "message", role, content: texts.map((text) => ({ text })) }),
  called: (call_id, name, args, output) => [
    codex.line("response_item", { type: "function_call", call_id, name, arguments: JSON.stringify(args) }),
    codex.line("response_item", { type: "function_call_output", call_id, output }),
  ],
};

export const gemini = {
  header: { sessionId: "g1", projectHash: "0a", kind: "main" },
  message: (id, type, content, more) => ({ id, type, content, timestamp, ...more }),
  call: (id, name, args, status, output) => ({
    ...{ id, name, args, status },
    ...(output && { result: [{ functionResponse: { response: { output } } }] }),
  }),
};

/** Each command, where it ran, and how it ended. */
export const endings = ({ past }) =>
  past.flatMap(({ happening: ran, dir }) =>
    ran.type === "after-command"
      ? [[ran.command, dir, ran.interrupted ? "stopped" : ran.background ? "running" : ran.exitCode]]
      : [],
  );
