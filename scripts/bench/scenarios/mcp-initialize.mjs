import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 4;

const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
const REQUEST = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;

/** From the spawn to the reply, on bare pipes, so that no client's own time is counted. */
export async function run({ startAgentpack }, measure) {
  await measure(async () => {
    const began = performance.now();
    const server = startAgentpack("mcp");
    const ended = Promise.all([once(server, "close"), text(server.stderr)]);
    server.stdin.write(REQUEST);
    const { value: reply } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const ms = performance.now() - began;

    server.stdin.end();
    const [[code], stderr] = await ended;
    assert.ok(reply && code === 0, `the server should reply and end with 0, not ${code}\n${stderr}`);
    assert.ok(JSON.parse(reply).result?.capabilities.tools, `the server should offer tools: ${reply}`);
    return ms;
  });
}
