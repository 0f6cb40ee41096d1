import type { Layout } from "../inspect/layout.ts";

export const claude: Layout = {
  servers: [[".mcp.json", "mcpServers"]],
  switch: {
    type: "list",
    files: [".claude/settings.local.json", ".claude/settings.json"],
    path: ["disabledMcpjsonServers"],
  },
  hooks: [
    [".claude/settings.json", "hooks"],
    [".claude/settings.local.json", "hooks"],
  ],
  plugins: [
    [".claude/settings.json", "enabledPlugins"],
    [".claude/settings.local.json", "enabledPlugins"],
  ],
  pluginFolders: [],
  globalServers: [[".claude.json", "mcpServers"]],
  plainJson: [".mcp.json"],
};
