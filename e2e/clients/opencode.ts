import type { Client } from "./client.ts";

export const opencode: Client = {
  name: "opencode",
  setUp: ({ url }) => ({
    args: ["run"],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      npm_config_offline: "true",
    },
    files: {
      ".config/opencode/opencode.json": JSON.stringify({
        model: "scripted/m",
        share: "disabled",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "dummy" },
            models: { m: { limit: { context: 200_000, output: 8000 } } },
          },
        },
      }),
    },
  }),
  again: ["--continue"],
  shell: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),
  create: (path, line) => ({ tool: "write", input: { filePath: path, content: `${line}\n` } }),
  delegate: (prompt) => ({ tool: "task", input: { description: "Look around", prompt, subagent_type: "general" } }),
};
