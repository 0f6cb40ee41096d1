import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { oneLine } from "@agentpack/core";
import { VERSION } from "../version.ts";
import { error, type Problem } from "./problem.ts";

const WAIT_SECONDS = 30;
const HELLO = {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "agentpack-doctor", version: VERSION },
};

/** Starts `<command> mcp` as a client would, initialises it and lists its tools. */
export async function checkHandshake([program, ...args]: [string, ...string[]], cwd: string): Promise<Problem[]> {
  const child = spawn(program, [...args, "mcp"], { cwd, env: { ...process.env, AGENTPACK_ROOT: cwd } });
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let stderr = "";
  let timer: NodeJS.Timeout | undefined;
  child.stderr.on("data", (text) => {
    stderr += text;
  });

  const failure = await new Promise<string | null>((done) => {
    timer = setTimeout(done, WAIT_SECONDS * 1000, `did not answer in ${WAIT_SECONDS} seconds`);
    child.on("error", ({ message }) => done(`could not be started (${message})`));
    child.on("close", (code, signal) => done(`ended with ${signal ?? `exit code ${code}`} before it answered`));
    // A server that is gone is reported by `close`.
    child.stdin.on("error", () => {});
    createInterface({ input: child.stdout }).on("line", (line) => {
      try {
        const reply = JSON.parse(line);
        if (reply.error) done(`refused the handshake (${reply.error.message})`);
        else if (reply.id === 2) done(reply.result.tools.length > 0 ? null : "lists no tools");
        else if (reply.id === 1) {
          send({ method: "notifications/initialized" });
          send({ id: 2, method: "tools/list" });
        }
      } catch {
        done(`wrote something other than MCP to stdout (${oneLine(line, 120)})`);
      }
    });
    send({ id: 1, method: "initialize", params: HELLO });
  });

  clearTimeout(timer);
  child.kill();
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  if (failure === null) return [];
  const message = `The MCP server ${failure}. ${oneLine(stderr, 300)}`.trim();
  return [error({ code: "mcp-failed", message, hint: `See why by running: ${[program, ...args].join(" ")} mcp` })];
}
