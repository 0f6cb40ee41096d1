import { hooksIn, type Installer, instructions, serverEntry, skill } from "../install/site.ts";

// biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor expands it.
const ARGS = ["mcp", "--root", "${workspaceFolder}"];

export const cursor: Installer = {
  signs: { paths: [".cursor", ".cursorrules"], commands: ["cursor", "cursor-agent"] },
  wishes: (site) => [
    serverEntry(site, ".cursor/mcp.json", "mcpServers", { type: "stdio", command: site.command, args: ARGS }),
    ...hooksIn(site, "cursor", ".cursor/hooks.json", [{ kind: "default", path: ["version"], value: 1 }]),
    instructions(site, ".cursor/rules/agentpack.mdc", "description: Agentpack\nalwaysApply: true"),
    skill(".agents"),
  ],
  steps: ({ server }) => [`Trust the workspace, and switch on ${server} in Cursor's MCP settings.`],
};
