import { PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { StdioServerTransport, serveStdio as serve } from "@modelcontextprotocol/server/stdio";
import { assemble, type ServerOptions } from "./server.ts";

/**
 * Serves on stdin and stdout, in the revision that the client opens with. Resolves when stdin has closed and every call
 * that came before is answered.
 */
export async function serveStdio(options: ServerOptions): Promise<void> {
  const { stdin, stdout, stderr } = process;
  // The transport adds a listener for each reply that waits for a slow reader.
  stdout.setMaxListeners(0);
  const onerror = (error: Error) => stderr.write(`agentpack mcp: could not handle a message (${error.name}).\n`);
  // At the end of its input, the transport would drop the calls that are still at work.
  const input = stdin.pipe(new PassThrough(), { end: false });
  const gone = new Promise<void>((resolve) => {
    stdin.once("end", resolve).once("close", resolve);
    stdout.on("error", () => resolve());
    // The transport pauses its input when it gives up.
    input.once("pause", resolve);
  });
  let served: ReturnType<typeof assemble> | undefined;
  const newServer = () => {
    served = assemble(options);
    return served.server;
  };
  const connection = serve(newServer, { transport: new StdioServerTransport(input, stdout), onerror });
  await gone;
  // The SDK starts a handler, and sends its reply, a few promises later.
  await nextTurn();
  await served?.idle();
  await nextTurn();
  await new Promise((flushed) => stdout.write("", flushed));
  await connection.close();
  stdin.destroy();
}
