import { setImmediate as nextTurn } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { assemble, type ServerOptions } from "./server.ts";

/** Serves on stdin and stdout. Resolves when stdin has closed and every call that came before is answered. */
export async function serveStdio(options: ServerOptions): Promise<void> {
  const { stdin, stdout, stderr } = process;
  const { server, idle } = assemble(options);
  // The transport adds a listener for each reply that waits for a slow reader.
  stdout.setMaxListeners(0);
  server.onerror = (error) => stderr.write(`agentpack mcp: could not handle a message (${error.name}).\n`);
  const gone = new Promise<void>((resolve) => {
    stdin.once("end", resolve).once("close", resolve);
    stdout.on("error", () => resolve());
    server.onclose = resolve;
  });
  await server.connect(new StdioServerTransport(stdin, stdout));
  await gone;
  // The SDK starts a handler, and sends its reply, a few promises later.
  await nextTurn();
  await idle();
  await nextTurn();
  await new Promise((flushed) => stdout.write("", flushed));
  await server.close();
  stdin.destroy();
}
