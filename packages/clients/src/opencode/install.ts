import { join, relative } from "node:path";
import { opencodePlugin } from "../hooks/index.ts";
import { type Installer, instructions, type Site, serverEntry, skill, type Wish } from "../install/site.ts";

function settingsFile(site: Site): string {
  const main = site.has("opencode.jsonc") ? "opencode.jsonc" : "opencode.json";
  return site.mayWrite(main) ? main : ".opencode/opencode.json";
}

const PLUGINS = ".opencode/plugins";

function plugin({ command, root, shared }: Site): Wish {
  const nearby = shared ? undefined : relative(join(root, PLUGINS), command);
  const text = opencodePlugin([command, "hook", "opencode"], nearby);
  return { what: "hooks", file: `${PLUGINS}/agentpack.js`, parts: [{ kind: "file", text }] };
}

export const opencode: Installer = {
  signs: { paths: [".opencode", "opencode.json", "opencode.jsonc"], commands: ["opencode"] },
  wishes: (site) => [
    serverEntry(site, settingsFile(site), "mcp", { type: "local", command: [site.command, "mcp"] }),
    ...(site.hooks ? [plugin(site)] : []),
    // A new AGENTS.md would hide CLAUDE.md from OpenCode.
    instructions(site, site.has("CLAUDE.md") && !site.has("AGENTS.md") ? "CLAUDE.md" : "AGENTS.md"),
    skill(".agents"),
  ],
  steps: () => [],
};
