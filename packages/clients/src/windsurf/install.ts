import { pinnedSnippet } from "../claude-desktop/install.ts";
import { hooksIn, type Installer, instructions, serverEntry, skill, stdio } from "../install/site.ts";

export const windsurf: Installer = {
  signs: { paths: [".windsurf", ".windsurfrules", ".devin"], commands: ["windsurf"] },
  wishes: (site) => [
    serverEntry(site, ".devin/config.json", "mcpServers", stdio(site)),
    ...hooksIn(site, "windsurf", ".windsurf/hooks.json"),
    instructions(site, ".windsurf/rules/agentpack.md", "trigger: always_on"),
    skill(".windsurf"),
  ],
  steps: (site) => [`For Cascade, merge this into ~/.codeium/windsurf/mcp_config.json:\n${pinnedSnippet(site)}`],
};
