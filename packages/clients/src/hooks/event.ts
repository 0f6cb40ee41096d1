import { AgentpackError, oneLine } from "@agentpack/core";
import type { AgentClient } from "../names.ts";
import type { Dialect, HookEvent } from "./dialect.ts";
import { type Fields, isFields } from "./fields.ts";

const DIALECTS: Record<AgentClient, () => Promise<{ dialect: Dialect }>> = {
  claude: () => import("../claude/hooks.ts"),
  codex: () => import("../codex/hooks.ts"),
  gemini: () => import("../gemini/hooks.ts"),
  opencode: () => import("../opencode/hooks.ts"),
  cursor: () => import("../cursor/hooks.ts"),
  copilot: () => import("../copilot/hooks.ts"),
  windsurf: () => import("../windsurf/hooks.ts"),
};

const HINT = "Write the hooks again: agentpack install --write";

const COMMIT: HookEvent = {
  chat: undefined,
  cwd: undefined,
  happening: { type: "commit" },
  carries: [],
  reply: () => ({}),
};

const isAgentClient = (name: string): name is AgentClient => Object.hasOwn(DIALECTS, name);

function parse(stdin: string): Fields {
  let payload: unknown;
  try {
    payload = JSON.parse(stdin);
  } catch {
    // The parser's message quotes the input, cut where a secret may no longer be recognised.
  }
  if (isFields(payload)) return payload;
  const problem = stdin.trim() ? "is not a JSON object" : "is empty";
  throw new AgentpackError("invalid-json", `The event on stdin ${problem}.`, HINT);
}

/** The event that a client's hook was run for, and the client that sent it. Null if there is nothing to do. */
export async function readEvent(client: string, stdin: () => string): Promise<(HookEvent & { client: string }) | null> {
  if (client === "git") return { ...COMMIT, client };
  if (!isAgentClient(client)) throw new AgentpackError("usage", `Unknown client "${oneLine(client, 200)}".`, HINT);
  const payload = parse(stdin());
  const sender = (await DIALECTS[client]()).dialect.sender?.(payload) ?? client;
  const { dialect } = await DIALECTS[sender]();
  if (sender !== client && dialect.hasOwnHooks?.(payload)) return null;
  const event = await dialect.read(payload);
  return event && { ...event, client: sender };
}
