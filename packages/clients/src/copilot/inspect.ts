import type { Layout } from "../inspect/layout.ts";

export const copilot: Layout = {
  servers: [
    [".vscode/mcp.json", "servers"],
    [".github/mcp.json", "mcpServers"],
  ],
  switch: { type: "none" },
  hooks: [[".github/hooks/*", "hooks"]],
  plugins: [],
  pluginFolders: [],
  globalServers: [
    [".copilot/mcp-config.json", "mcpServers"],
    [".config/Code/User/mcp.json", "servers"],
    ["Library/Application Support/Code/User/mcp.json", "servers"],
    ["AppData/Roaming/Code/User/mcp.json", "servers"],
  ],
};
