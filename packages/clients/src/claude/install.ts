import { hooksIn, type Installer, instructions, type Site, serverEntry, skill, stdio } from "../install/site.ts";

/** Claude Code reads AGENTS.md only while there is no CLAUDE.md, so none is made beside one. */
function instructionFile(site: Site): string {
  if (!site.shared && site.has("CLAUDE.local.md")) return "CLAUDE.local.md";
  return site.has("AGENTS.md") && !site.has("CLAUDE.md") ? "AGENTS.md" : "CLAUDE.md";
}

export const claude: Installer = {
  signs: { paths: [".claude", "CLAUDE.md"], commands: ["claude"] },
  wishes: (site) => [
    serverEntry(site, ".mcp.json", "mcpServers", stdio(site)),
    ...hooksIn(site, "claude", site.shared ? ".claude/settings.json" : ".claude/settings.local.json"),
    instructions(site, instructionFile(site)),
    skill(".claude"),
  ],
  steps: (site) => [
    site.mayWrite(".mcp.json")
      ? `Start Claude Code here, trust the folder and approve the server ${site.server}.`
      : `To add the server for yourself alone, run: claude mcp add --scope local ${site.server} -- "${site.command}" mcp`,
  ],
  global({ CLAUDE_CONFIG_DIR }) {
    const folder = CLAUDE_CONFIG_DIR || ".claude";
    return {
      signs: { paths: [folder], commands: ["claude"] },
      wishes: (site) => [
        serverEntry(site, `${CLAUDE_CONFIG_DIR || "."}/.claude.json`, "mcpServers", stdio(site)),
        ...hooksIn(site, "claude", `${folder}/settings.json`),
        skill(folder),
      ],
      steps: () => [],
    };
  },
};
