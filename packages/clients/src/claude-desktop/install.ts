import { launcherOf } from "../install/launcher.ts";
import type { Installer, Site } from "../install/site.ts";

/** For a client whose settings lie outside the project, and whose server starts in no known folder. */
export function pinnedSnippet({ place, root, server }: Site): string {
  const entry = { command: launcherOf(place), args: ["mcp", "--root", root], env: { AGENTPACK_ROOT: root } };
  return JSON.stringify({ mcpServers: { [server]: entry } }, null, 2);
}

export const claudeDesktop: Installer = {
  signs: { paths: [], commands: [] },
  wishes: () => [],
  steps: (site) => [`Merge this into claude_desktop_config.json, then restart Claude Desktop:\n${pinnedSnippet(site)}`],
};
