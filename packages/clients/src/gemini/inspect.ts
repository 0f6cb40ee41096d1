import type { Layout } from "../inspect/layout.ts";

export const gemini: Layout = {
  servers: [[".gemini/settings.json", "mcpServers"]],
  switch: { type: "list", files: [".gemini/settings.json"], path: ["mcp", "excluded"] },
  hooks: [[".gemini/settings.json", "hooks"]],
  plugins: [],
  pluginFolders: [".gemini/extensions"],
  globalServers: [[".gemini/settings.json", "mcpServers"]],
};
