import type { Client } from "./client.ts";

export const gemini: Client = {
  name: "gemini",
  setUp: ({ url }) => ({
    args: ["-m", "gemini-2.5-pro", "--approval-mode", "yolo"],
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      }),
    },
  }),
  again: ["--resume", "latest"],
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  create: (path, line) => ({ tool: "write_file", input: { file_path: path, content: `${line}\n` } }),
};
