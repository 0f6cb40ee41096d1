import { hooksIn, type Installer, instructions, type Site, skill, type Wish } from "../install/site.ts";

function server(site: Site): Wish {
  const text = `[mcp_servers.${site.server}]\ncommand = ${JSON.stringify(site.command)}\nargs = ["mcp"]`;
  return { what: "MCP entry", file: ".codex/config.toml", parts: [{ kind: "block", syntax: "toml", text }] };
}

export const codex: Installer = {
  signs: { paths: [".codex"], commands: ["codex"] },
  wishes: (site) => [
    server(site),
    ...hooksIn(site, "codex", ".codex/hooks.json"),
    instructions(site, site.has("AGENTS.override.md") ? "AGENTS.override.md" : "AGENTS.md"),
    skill(".agents"),
  ],
  steps: ({ hooks, has, shared }) => [
    "Start Codex here and trust the project.",
    ...(hooks ? ["Approve the hooks with /hooks, in each worktree. Until then Codex skips them in silence."] : []),
    ...(shared && has("CLAUDE.md") && !has("AGENTS.md")
      ? ["If you also use OpenCode: it reads the new AGENTS.md in place of CLAUDE.md, so point there to CLAUDE.md."]
      : []),
  ],
};
