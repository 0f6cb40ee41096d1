import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } };

/**
 * Talks to the MCP server that `start` spawns on bare pipes, so that no client's own time is counted.
 * `work` gets the time from the spawn to the handshake's reply, and `call`, which throws unless the tool succeeds.
 */
export async function withSession(start, work) {
  const began = performance.now();
  const server = start();
  const ended = Promise.all([once(server, "close"), text(server.stderr)]);
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;

  async function request(method, params, since = performance.now()) {
    send({ id: ++id, method, params });
    for (;;) {
      const { value: line } = await lines.next();
      const ms = performance.now() - since;
      if (line === undefined) assert.fail(`the server ended without a reply\n${(await ended)[1]}`);
      const reply = JSON.parse(line);
      if (reply.id !== id || reply.method) continue;
      assert.ok(reply.result && !reply.result.isError, `${params.name ?? method} failed: ${line.slice(0, 500)}`);
      return { ms, result: reply.result };
    }
  }

  async function call(name, input = {}) {
    const { ms, result } = await request("tools/call", { name, arguments: input });
    return { ms, text: result.content[0].text };
  }

  try {
    const { ms, result } = await request("initialize", HELLO, began);
    assert.ok(result.capabilities.tools, "the server should offer tools");
    send({ method: "notifications/initialized" });
    return await work({ initialize: ms, call });
  } finally {
    server.stdin.end();
    const impatient = setTimeout(() => server.kill(), 2000);
    await ended;
    clearTimeout(impatient);
  }
}
