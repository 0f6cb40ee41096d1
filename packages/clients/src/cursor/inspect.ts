import type { Layout } from "../inspect/layout.ts";

export const cursor: Layout = {
  servers: [[".cursor/mcp.json", "mcpServers"]],
  switch: { type: "none" },
  hooks: [[".cursor/hooks.json", "hooks"]],
  plugins: [],
  pluginFolders: [],
  globalServers: [[".cursor/mcp.json", "mcpServers"]],
};
