import { hooksIn, type Installer, instructions, serverEntry, skill, stdio } from "../install/site.ts";

export const copilot: Installer = {
  signs: { paths: [".github/copilot-instructions.md", ".vscode/mcp.json"], commands: ["copilot"] },
  wishes: (site) => [
    serverEntry(site, ".vscode/mcp.json", "servers", { type: "stdio", ...stdio(site) }),
    // The CLI does not read VS Code's file.
    serverEntry(site, ".github/mcp.json", "mcpServers", { type: "stdio", ...stdio(site) }),
    ...hooksIn(site, "copilot", ".github/hooks/agentpack.json"),
    instructions(site, ".github/copilot-instructions.md"),
    skill(".github"),
  ],
  steps: ({ server }) => [
    `Trust the workspace in VS Code, and start ${server} from its list of MCP servers.`,
    "Start the Copilot CLI here and trust the folder. Until then `copilot -p` loads none of this.",
  ],
  global({ COPILOT_HOME }) {
    const folder = COPILOT_HOME || ".copilot";
    return {
      signs: { paths: [folder], commands: ["copilot"] },
      wishes: (site) => [
        serverEntry(site, `${folder}/mcp-config.json`, "mcpServers", { type: "stdio", ...stdio(site) }),
        ...hooksIn(site, "copilot", `${folder}/hooks/agentpack.json`),
        skill(".agents"),
      ],
      steps: () => [],
    };
  },
};
