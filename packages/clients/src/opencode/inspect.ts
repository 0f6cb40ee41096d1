import type { Layout } from "../inspect/layout.ts";

const FILES = ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"];

export const opencode: Layout = {
  servers: FILES.map((file) => [file, "mcp"]),
  switch: { type: "field" },
  hooks: [],
  plugins: FILES.map((file) => [file, "plugin"]),
  pluginFolders: [".opencode/plugins", ".opencode/plugin"],
  globalServers: [
    [".config/opencode/opencode.json", "mcp"],
    [".config/opencode/opencode.jsonc", "mcp"],
  ],
};
