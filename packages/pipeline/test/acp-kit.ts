import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import {
  type ContentBlock,
  client,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
} from "@agentclientprotocol/sdk";

const BIN = fileURLToPath(new URL("../dist/bin.js", import.meta.url));

export const choose = (optionId: string): RequestPermissionResponse => ({ outcome: { outcome: "selected", optionId } });

export interface EditorOptions {
  cwd: string;
  /** All that the command inherits. */
  env: Record<string, string | undefined>;
  args?: string[];
  /** By default, it allows. */
  onPermission?(request: RequestPermissionRequest): RequestPermissionResponse | Promise<RequestPermissionResponse>;
}

/** The SDK's client on the built `agentpack-pipeline --acp`, initialized. It needs no test runner: call `quit`. */
export async function openEditor({ cwd, env, args = [], onPermission = () => choose("allow") }: EditorOptions) {
  const child = spawn(process.execPath, [BIN, "--acp", ...args], { cwd, env });
  const exited = once(child, "close").then(([code]) => code as number | null);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) child[name].on("data", (data) => (output[name] += data));
  const updates: SessionUpdate[] = [];
  const permissions: RequestPermissionRequest[] = [];
  const { agent } = client({ name: "test-editor" })
    .onNotification(methods.client.session.update, ({ params }) => void updates.push(params.update))
    .onRequest(methods.client.session.requestPermission, ({ params }) => {
      permissions.push(params);
      return onPermission(params);
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>));
  const on = methods.agent.session;
  const initialized = await agent
    .request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} })
    .catch((cause) => Promise.reject(new Error(`The command did not start.\n${output.stderr}`, { cause })));

  const session = (sessionId: string) => ({
    id: sessionId,
    setMode: (modeId: string) => agent.request(on.setMode, { sessionId, modeId }),
    cancel: () => agent.notify(on.cancel, { sessionId }),
    /** Gives the stop reason. */
    async prompt(words: string | ContentBlock[]) {
      const prompt = typeof words === "string" ? [{ type: "text" as const, text: words }] : words;
      return (await agent.request(on.prompt, { sessionId, prompt })).stopReason;
    },
  });

  return {
    agent,
    child,
    exited,
    initialized,
    output,
    permissions,
    updates,
    async newSession() {
      const { sessionId, modes } = await agent.request(on.new, { cwd, mcpServers: [] });
      return { ...session(sessionId), modes };
    },
    async loadSession(sessionId: string) {
      const { modes } = await agent.request(on.load, { sessionId, cwd, mcpServers: [] });
      return { ...session(sessionId), modes };
    },
    /** The text of the messages so far. */
    said: (who: "agent" | "user" = "agent") =>
      updates
        .filter((update) => update.sessionUpdate === `${who}_message_chunk`)
        .map((update) => (update as { content: { text: string } }).content.text)
        .join(""),
    /** Each tool call as it stands after its updates. */
    calls() {
      const calls = new Map<string, { title: string; status: string }>();
      for (const update of updates) {
        if ("toolCallId" in update)
          calls.set(update.toolCallId, Object.assign({ ...calls.get(update.toolCallId) }, update));
      }
      return [...calls.values()];
    },
    /** Closes stdin, as an editor does, and gives the exit code. */
    quit() {
      child.stdin.end();
      return exited;
    },
  };
}
