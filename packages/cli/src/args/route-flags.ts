/** How a hook or the server was installed, where that was not for one project. */
export const ROUTE_FLAGS = {
  global: { description: "For every repository, as `install --global` sets it up", type: "switch" },
  plugin: { description: "The same, from a client's plugin", type: "switch" },
} as const;
