import type { Client } from "./client.ts";

export const copilot: Client = {
  name: "copilot",
  setUp: ({ url, trusted }) => ({
    args: ["--allow-all-tools"],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "scripted",
    },
    files: { ".copilot/config.json": JSON.stringify({ trustedFolders: trusted }) },
  }),
  again: ["--continue"],
  shell: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),
  create: (path, line) => ({ tool: "create", input: { path, file_text: `${line}\n` } }),
};
