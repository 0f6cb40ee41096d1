import { hooksIn, type Installer, instructions, serverEntry, skill, stdio } from "../install/site.ts";

export const copilot: Installer = {
  signs: { paths: [".github/copilot-instructions.md", ".vscode/mcp.json"], commands: ["copilot"] },
  wishes: (site) => [
    serverEntry(site, ".vscode/mcp.json", "servers", { type: "stdio", ...stdio(site) }),
    ...hooksIn(site, "copilot", ".github/hooks/agentpack.json"),
    instructions(site, ".github/copilot-instructions.md"),
    skill(".github"),
  ],
  steps: ({ server }) => [`Trust the workspace in VS Code, and start ${server} from its list of MCP servers.`],
};
