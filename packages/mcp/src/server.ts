import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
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

  /** One request at a time, so that each sees what those sent before it wrote. */
  function inTurn<T>(work: (handlers: Handlers) => T | Promise<T>): Promise<T> {
    const result = queue.then(async () => {
      handlers ??= (await import("./handlers.ts")).createHandlers(open, () => server.getClientVersion()?.name);
      return work(handlers);
    });
    // The caller gets the failure; the queue only needs to go on.
    queue = result.catch(() => {});
    return result;
  }

  server.setRequestHandler(ListToolsRequestSchema, () => inTurn((h) => h.listTools()));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
    inTurn((h) => h.callTool(params.name, params.arguments ?? {})),
  );
  server.setRequestHandler(ListPromptsRequestSchema, () => inTurn((h) => h.listPrompts()));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => inTurn((h) => h.getPrompt(params.name)));
  server.setRequestHandler(ListResourcesRequestSchema, () => inTurn((h) => h.listResources()));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => inTurn((h) => h.readResource(params.uri)));
  return { server, idle: () => queue };
}

/** An MCP server for any transport. It starts without a pack. */
export function createServer(options: ServerOptions): Server {
  return assemble(options).server;
}
