import type { Layout } from "../inspect/layout.ts";

export const codex: Layout = {
  servers: [[".codex/config.toml", "mcp_servers"]],
  switch: { type: "field" },
  hooks: [
    [".codex/hooks.json", "hooks"],
    [".codex/config.toml", "hooks"],
  ],
  plugins: [[".codex/config.toml", "plugins"]],
  pluginFolders: [],
  globalServers: [[".codex/config.toml", "mcp_servers"]],
};
