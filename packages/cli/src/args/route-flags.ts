/** How a hook or the server was installed, where that was not for one project. */
export const ROUTE_FLAGS = {
  global: { description: "Used by the hooks and MCP server that `install --global` sets up", type: "switch" },
  plugin: { description: "Used by the hooks and MCP server of a client's plugin", type: "switch" },
} as const;
