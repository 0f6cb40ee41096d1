import { AgentpackError, type Finding, oneLine, type Pack, ROLES } from "@agentpack/core";
import { rolePrompt } from "@agentpack/core/internal";
import {
  type CallToolResult,
  type GetPromptResult,
  type ListPromptsResult,
  type ListResourcesResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
} from "@modelcontextprotocol/server";
import { readArguments } from "./arguments.ts";
import { listing } from "./listing.ts";
import { type OpenPack, packCache } from "./packs.ts";
import type { Arguments } from "./tool.ts";
import { tools } from "./tools/index.ts";
import { advice, rows } from "./wording.ts";

export interface Handlers {
  listTools(): ListToolsResult;
  callTool(name: string, args: Arguments): Promise<CallToolResult>;
  listPrompts(): ListPromptsResult;
  getPrompt(name: string): GetPromptResult;
  listResources(): ListResourcesResult;
  readResource(uri: string): Promise<ReadResourceResult>;
}

const RESUME = { uri: "agentpack://resume/latest", mimeType: "text/markdown" };
/** The protocol's code for it, which the SDK does not name. */
const RESOURCE_NOT_FOUND = -32002;

function explain(error: unknown): string {
  if (error instanceof AgentpackError) return `${error.code}: ${advice(error)}`;
  const message = `Agentpack failed unexpectedly: ${error instanceof Error ? error.message : String(error)}.`;
  return advice({ message, hint: "Go on with your work, and tell the user." });
}

function warningsText(warnings: Finding[]): string[] {
  const lines = warnings.map((warning) => `Warning: ${advice(warning)}`);
  return lines.length > 0 ? [rows(lines, "`agentpack status` lists them.", 2100).join("\n")] : [];
}

export function createHandlers(open: OpenPack, clientName: () => string | undefined): Handlers {
  const withPack = packCache(open);

  function asCaller<T>(cwd: string | undefined, warnings: Finding[], work: (pack: Pack) => Promise<T>): Promise<T> {
    const client = oneLine(clientName() ?? "", 64) || undefined;
    return withPack(cwd, (pack) => work(pack.with({ client, onWarning: (warning) => warnings.push(warning) })));
  }

  return {
    listTools: () => ({ tools: Object.entries(tools).map(([name, tool]) => listing(name, tool)) }),

    async callTool(name, args) {
      const warnings: Finding[] = [];
      // Warnings are a block of their own, so that a resume stays as it was budgeted.
      const content = (reply: string) =>
        [reply, ...warningsText(warnings)].map((text) => ({ type: "text" as const, text }));
      try {
        const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
        if (!tool) {
          const hint = `Use one of: ${Object.keys(tools).join(", ")}.`;
          throw new AgentpackError("usage", `There is no tool "${oneLine(name, 40)}".`, hint);
        }
        const { operation, input, cwd, caller } = readArguments(name, tool, args);
        return { content: content(await asCaller(cwd, warnings, (pack) => operation.run(pack.with(caller), input))) };
      } catch (error) {
        return { content: content(explain(error)), isError: true };
      }
    },

    listPrompts: () => ({ prompts: ROLES.map((name) => ({ name, description: `Work on the task as its ${name}.` })) }),

    getPrompt(name) {
      const role = ROLES.find((role) => role === name);
      if (!role)
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No such prompt. Use one of: ${ROLES.join(", ")}.`);
      return { messages: [{ role: "user", content: { type: "text", text: rolePrompt(role) } }] };
    },

    listResources: () => ({
      resources: [{ ...RESUME, name: "resume", description: "Where the current task stands." }],
    }),

    async readResource(uri) {
      if (uri !== RESUME.uri) throw new ProtocolError(RESOURCE_NOT_FOUND, `No such resource. Read ${RESUME.uri}.`);
      const warnings: Finding[] = [];
      try {
        const { markdown } = await asCaller(undefined, warnings, (pack) => pack.resume());
        return { contents: [markdown, ...warningsText(warnings)].map((text) => ({ ...RESUME, text })) };
      } catch (error) {
        throw new ProtocolError(ProtocolErrorCode.InternalError, explain(error));
      }
    },
  };
}
