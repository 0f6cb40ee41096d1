import type { Layout } from "../inspect/layout.ts";

export const windsurf: Layout = {
  servers: [
    [".devin/mcp_config.json", "mcpServers"],
    [".devin/config.json", "mcpServers"],
  ],
  switch: { type: "none" },
  hooks: [
    [".windsurf/hooks.json", "hooks"],
    [".devin/hooks.v1.json", "hooks"],
  ],
  plugins: [],
  pluginFolders: [],
  globalServers: [[".codeium/windsurf/mcp_config.json", "mcpServers"]],
};
