import { hooksIn, type Installer, instructions, serverEntry, skill, stdio } from "../install/site.ts";

const SETTINGS = ".gemini/settings.json";

export const gemini: Installer = {
  signs: { paths: [".gemini", "GEMINI.md"], commands: ["gemini"] },
  wishes: (site) => [
    serverEntry(site, SETTINGS, "mcpServers", stdio(site)),
    ...hooksIn(site, "gemini", SETTINGS),
    instructions(site, "GEMINI.md"),
    skill(".agents"),
  ],
  steps: () => ["Start Gemini CLI in the project's top folder and trust it. From a subfolder it loads none of this."],
};
