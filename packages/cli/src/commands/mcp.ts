import { type Command, command } from "../args/command.ts";
import { VERSION } from "../version.ts";

export const mcp: Command = command({
  description: "Serve the pack to an agent over MCP, on stdin and stdout",
  examples: ["mcp", "mcp --root /path/to/project"],
  ownsTerminal: true,
  async run(_, { open }) {
    const { serveStdio } = await import("@agentpack/mcp");
    await serveStdio({ open, version: VERSION });
    return null;
  },
});
