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
  global({ GEMINI_CLI_HOME }) {
    const home = GEMINI_CLI_HOME || ".";
    return {
      signs: { paths: [`${home}/.gemini`], commands: ["gemini"] },
      wishes: (site) => [
        serverEntry(site, `${home}/${SETTINGS}`, "mcpServers", stdio(site)),
        ...hooksIn(site, "gemini", `${home}/${SETTINGS}`),
        skill(`${home}/.agents`),
      ],
      steps: () => [],
    };
  },
};
