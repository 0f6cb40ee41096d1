import { AgentpackError, type Happening, oneLine } from "@agentpack/core";
import { isObject, tryJson } from "@agentpack/core/internal";
import type { Fields } from "../happenings/fields.ts";
import type { AgentClient } from "../names.ts";
import type { Dialect, Environment, HookEvent } from "./dialect.ts";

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

/** An event that has something to tell. */
export interface Heard extends HookEvent {
  client: string;
  happenings: Happening[];
  /** See `Dialect.isParent`. */
  fromParent?: boolean | undefined;
}

/** A subagent's prompt, lists and ending are not the chat's. */
const ONLY_THE_CHATS = ["request", "said", "todos", "plan", "summary", "stop", "end"];

const COMMIT: Heard = {
  client: "git",
  chat: undefined,
  cwd: undefined,
  happenings: [{ type: "commit" }],
  carries: [],
  reply: () => ({}),
};

const isAgentClient = (name: string): name is AgentClient => Object.hasOwn(DIALECTS, name);

function parse(stdin: string): Fields {
  // The parser's message would quote the input, cut where a secret may no longer be recognised.
  const payload = tryJson(stdin);
  if (isObject(payload)) return payload;
  const problem = stdin.trim() ? "is not a JSON object" : "is empty";
  throw new AgentpackError("invalid-json", `The event on stdin ${problem}.`, HINT);
}

/** The event that a client's hook was run for, and the client that sent it. Null if there is nothing to do. */
export async function readEvent(client: string, stdin: () => string, env: Environment): Promise<Heard | null> {
  if (client === "git") return COMMIT;
  if (!isAgentClient(client)) throw new AgentpackError("usage", `Unknown client "${oneLine(client, 200)}".`, HINT);
  const payload = parse(stdin());
  const sender = (await DIALECTS[client]()).dialect.sender?.(payload, env) ?? client;
  const { dialect } = await DIALECTS[sender]();
  if (sender !== client && dialect.hasOwnHooks?.(payload, env)) return null;
  const event = await dialect.read(payload, env);
  const happenings = event.happenings.flatMap((one) =>
    one && !(event.agent && ONLY_THE_CHATS.includes(one.type)) ? [one] : [],
  );
  // In a subagent, Codex names that subagent's own transcript.
  const transcript = event.agent ? undefined : event.transcript;
  return happenings.length > 0
    ? { ...event, happenings, transcript, client: sender, fromParent: dialect.isParent }
    : null;
}
