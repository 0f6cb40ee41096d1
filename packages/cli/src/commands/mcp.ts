import { AgentpackError } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { ROUTE_FLAGS } from "../args/route-flags.ts";
import { VERSION } from "../version.ts";

export const mcp: Command = command({
  description: "Run the MCP server, on stdin and stdout",
  examples: ["mcp", "mcp --root /path/to/project"],
  flags: ROUTE_FLAGS,
  ownsTerminal: true,
  async run({ global, plugin }, { open, openGlobally }) {
    async function openAnywhere(dir?: string) {
      const opened = await openGlobally(dir ?? ".", dir === undefined);
      if (opened) return opened.pack;
      const message = "Agentpack keeps nothing here: this is the home folder, or outside git, or excluded by the user.";
      throw new AgentpackError("no-pack", message, "Go on without it.");
    }
    const { serveStdio } = await import("@agentpack/mcp");
    await serveStdio({ open: global || plugin ? openAnywhere : open, version: VERSION });
    return null;
  },
});
