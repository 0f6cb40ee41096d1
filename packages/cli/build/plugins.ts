// Writes release/plugins: a plugin for each client, with the hooks, server and skill that `install` gives it.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hookEntries } from "../../clients/src/hooks/entries.ts";
import { SKILL } from "../../clients/src/install/guide.ts";
import type { AgentClient } from "../../clients/src/names.ts";

const OUT = "release/plugins";
const { version, description, license } = JSON.parse(readFileSync("package.json", "utf8"));
const owner = { name: "Agentpack contributors" };
const about = { name: "agentpack", version, description };
const manifest = { ...about, author: owner, license };
const variable = (name: string): string => `\${${name}}`;

function write(path: string, content: object | string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
}

/** Each client gets a folder, since several read the same file names in different shapes. `root` is its word for it. */
function plugin(
  client: AgentClient,
  root: string,
  files: (server: { command: string; args: string[] }) => object,
): void {
  const script = `${variable(root)}/server/bin.js`;
  // Copilot denies the tool if a hook fails, as it would without Node.
  const hooks = hookEntries(
    client,
    `node "${script}" hook ${client} --plugin${client === "copilot" ? "; exit 0" : ""}`,
  );
  const all = {
    "hooks/hooks.json": client === "cursor" || client === "copilot" ? { version: 1, hooks } : { hooks },
    "skills/agentpack/SKILL.md": SKILL,
    LICENSE: readFileSync("../../LICENSE", "utf8"),
    ...files({ command: "node", args: [script, "mcp", "--plugin"] }),
  };
  for (const [path, content] of Object.entries(all)) write(join(OUT, client, path), content);
  // The compiled code fits only the Node that made it.
  cpSync("dist", join(OUT, client, "server"), { recursive: true, filter: (path) => !path.endsWith(".bin") });
}

const servers = (agentpack: object) => ({ mcpServers: { agentpack } });
const marketplace = (client: AgentClient) => ({
  name: "agentpack",
  owner,
  metadata: { description },
  plugins: [{ name: "agentpack", description, source: `./${client}` }],
});

rmSync(OUT, { recursive: true, force: true });

plugin("claude", "CLAUDE_PLUGIN_ROOT", (server) => ({
  ".claude-plugin/plugin.json": manifest,
  ".mcp.json": servers(server),
}));
write(join(OUT, ".claude-plugin/marketplace.json"), marketplace("claude"));

// Codex expands no variable in a server's entry, and with `cwd` set to the plugin the server would not know the project.
const inCodex = `require((process.env.CODEX_HOME || os.homedir() + "/.codex") + "/plugins/cache/agentpack/agentpack/${version}/server/bin.js")`;
plugin("codex", "PLUGIN_ROOT", ({ command, args }) => ({
  ".codex-plugin/plugin.json": { ...manifest, skills: "./skills/", mcpServers: "./.mcp.json" },
  ".mcp.json": servers({ command, args: ["-e", inCodex, "agentpack", ...args.slice(1)], env_vars: ["CODEX_HOME"] }),
}));
const policy = { installation: "AVAILABLE", authentication: "ON_INSTALL" };
write(join(OUT, ".agents/plugins/marketplace.json"), {
  name: "agentpack",
  plugins: [{ name: "agentpack", source: { source: "local", path: "./codex" }, policy, category: "Productivity" }],
});

plugin("gemini", "extensionPath", (server) => ({
  "gemini-extension.json": { ...about, ...servers({ ...server, cwd: variable("workspacePath") }) },
}));

plugin("cursor", "CURSOR_PLUGIN_ROOT", ({ command, args }) => ({
  ".cursor-plugin/plugin.json": manifest,
  "mcp.json": servers({ command, args: [...args, "--root", variable("workspaceFolder")] }),
}));
write(join(OUT, ".cursor-plugin/marketplace.json"), marketplace("cursor"));

// Without `cwd`, Copilot starts the server in the plugin's folder.
plugin("copilot", "PLUGIN_ROOT", (server) => ({
  "plugin.json": manifest,
  ".mcp.json": servers({ ...server, cwd: "." }),
}));
write(join(OUT, ".github/plugin/marketplace.json"), marketplace("copilot"));

// The MCP registry's entry names the release's .mcpb, because the command is not ours to fetch by name from npm.
// Only a workflow knows the repository, so other builds have no entry.
const repository = process.env.GITHUB_REPOSITORY;
rmSync("release/server.json", { force: true });
if (repository) {
  write("release/server.json", {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    name: `io.github.${repository}`,
    title: "Agentpack",
    description: "Hands a coding agent's work on to the next chat, checked against the real files.",
    version,
    repository: { url: `https://github.com/${repository}`, source: "github" },
    packages: [
      {
        registryType: "mcpb",
        identifier: `https://github.com/${repository}/releases/download/v${version}/agentpack.mcpb`,
        fileSha256: createHash("sha256").update(readFileSync("release/agentpack.mcpb")).digest("hex"),
        transport: { type: "stdio" },
      },
    ],
  });
}
