import { AGENT_CLIENTS, type ClientSetup, changeServer, listClients, type ServerRequest } from "@agentpack/clients";
import { oneLine, plainText } from "@agentpack/core";
import { fsStore } from "@agentpack/store-fs";
import { type Command, command, type Group } from "../args/command.ts";
import { columns, indent, orElse } from "../format/layout.ts";

function render({ client, servers, hooks, plugins }: ClientSetup): string[] {
  const named = ({ name, enabled }: { name: string; enabled: boolean }) => (enabled ? name : `${name} (disabled)`);
  const rows = [
    ...servers.map((server) => ["server", named(server), server.file, server.runs]),
    ...hooks.map(({ event, file, runs }) => ["hook", event, file, runs]),
    ...plugins.map((plugin) => ["plugin", named(plugin), plugin.file, ""]),
  ];
  return indent(client, columns(rows.map((row) => row.map((cell) => oneLine(cell, 120)))));
}

const list = command({
  description: "List each client's MCP servers, hooks and plugins in this project, without running them",
  examples: ["clients"],
  async run(_, { locate }) {
    const json = await listClients(await locate());
    const text = orElse(json.clients.flatMap(render), "No client has a server, hook or plugin in this project.");
    return { json, text, findings: json.findings };
  },
});

const change = (action: ServerRequest["action"], description: string): Command =>
  command({
    description,
    examples: [`clients ${action} codex github`, `clients ${action} codex github --write`],
    args: {
      client: { description: "The client whose settings hold the server", values: AGENT_CLIENTS },
      server: { description: "The server's name" },
    },
    flags: { write: { description: "Make the change; without it, only show it", type: "switch" } },
    async run(input, { locate }) {
      const place = await locate();
      // A newer pack, or another tool's, must not be written to.
      await fsStore(place)
        .config()
        .catch((error) => {
          if (input.write && error.code !== "no-pack") throw error;
        });
      const json = await changeServer(place, { ...input, action });
      const subject = oneLine(`${input.server} for ${input.client}`);
      const outcome = json.written ? `Done: ${action}d ${subject}.` : `Add --write to ${action} ${subject}.`;
      const lines = [
        ...json.files.map(({ diff }) => plainText(diff).trimEnd()),
        ...json.saved.map((path) => oneLine(`Saved first: ${path}`)),
        json.changed ? outcome : `Already ${action}d: ${subject}.`,
      ];
      return { json, text: lines.join("\n"), findings: json.findings };
    },
  });

export const clients: Group = {
  description: "List what agent clients load in this project; enable, disable or remove an MCP server",
  examples: ["clients", "clients disable codex github --write"],
  default: list,
  commands: {
    enable: change("enable", "Turn a disabled MCP server on again"),
    disable: change("disable", "Turn an MCP server off, and keep its entry"),
    remove: change("remove", "Remove an MCP server from a client's settings, after backing up the file"),
  },
};
