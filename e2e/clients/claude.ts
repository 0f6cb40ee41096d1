import type { Client } from "./client.ts";

export const claude: Client = {
  name: "claude",
  setUp: ({ url, trusted }) => ({
    args: ["-p", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    },
    files: {
      ".claude.json": JSON.stringify({
        projects: Object.fromEntries(trusted.map((root) => [root, { hasTrustDialogAccepted: true }])),
      }),
    },
  }),
  again: ["--continue"],
  shell: (command) => ({ tool: "Bash", input: { command } }),
  create: (path, line) => ({ tool: "Write", input: { file_path: path, content: `${line}\n` } }),
  delegate: (prompt) => ({
    tool: "Agent",
    input: { description: "Look around", prompt, subagent_type: "general-purpose", run_in_background: false },
  }),
};
