import { CLIENT_INFO_META_KEY, Server, type ServerContext } from "@modelcontextprotocol/server";
import type { Handlers } from "./handlers.ts";
import type { OpenPack } from "./packs.ts";

/** How the server opens a pack, and the version that it reports. */
export interface ServerOptions {
  /** Opens the Pack for a directory, or the server's own without one. First called by the first tool call. */
  open: OpenPack;
  /** What the handshake reports. */
  version: string;
}

// Clients that defer tools show the model nothing else, so this names them.
const INSTRUCTIONS = `Agentpack hands work on between chats, and checks it against the files.
Call load_context to go on with earlier work, unless you were just given it. Re-check what it marks stale.
Keep what hooks cannot see with record_decision and record_dead_end. In a linked worktree, pass cwd.`;

/** The server, and a way to wait for the requests that it has taken. */
export function assemble({ open, version }: ServerOptions): { server: Server; idle: () => Promise<unknown> } {
  const server = new Server(
    { name: "agentpack", version },
    {
      capabilities: { tools: {}, resources: {}, prompts: {} },
      instructions: INSTRUCTIONS,
      // Only elicitation uses it. The default sets up Ajv, which would slow every handshake.
      jsonSchemaValidator: {
        getValidator() {
          throw new Error("This server does not elicit input.");
        },
      },
    },
  );

  // Nothing of core is loaded for the handshake.
  let handlers: Handlers | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let client: string | undefined;

  /** One request at a time, so that each sees what those sent before it wrote. */
  function inTurn<T>({ mcpReq }: ServerContext, work: (handlers: Handlers) => T | Promise<T>): Promise<T> {
    const result = queue.then(async () => {
      // Since 2026-07-28 there is no handshake, and each request names its client.
      const envelope = mcpReq.envelope as Record<string, { name?: string }> | undefined;
      client = (envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name;
      handlers ??= (await import("./handlers.ts")).createHandlers(open, () => client);
      return work(handlers);
    });
    // The caller gets the failure; the queue only needs to go on.
    queue = result.catch(() => {});
    return result;
  }

  server.setRequestHandler("tools/list", (_, ctx) => inTurn(ctx, (h) => h.listTools()));
  server.setRequestHandler("tools/call", ({ params }, ctx) =>
    inTurn(ctx, (h) => h.callTool(params.name, params.arguments ?? {})),
  );
  server.setRequestHandler("prompts/list", (_, ctx) => inTurn(ctx, (h) => h.listPrompts()));
  server.setRequestHandler("prompts/get", ({ params }, ctx) => inTurn(ctx, (h) => h.getPrompt(params.name)));
  server.setRequestHandler("resources/list", (_, ctx) => inTurn(ctx, (h) => h.listResources()));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", ({ params }, ctx) => inTurn(ctx, (h) => h.readResource(params.uri)));
  return { server, idle: () => queue };
}

/** An MCP server for any transport. It starts without a pack. */
export function createServer(options: ServerOptions): Server {
  return assemble(options).server;
}
