import { join } from "node:path";
import type { Client } from "./client.ts";

// The scratch repositories are under /tmp, which the sandbox would otherwise leave writable.
const config = (url: string, trusted: string[]) => `
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
model_auto_compact_token_limit = 50000
[sandbox_workspace_write]
exclude_slash_tmp = true
[analytics]
enabled = false
[features]
plugins = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
${trusted.map((root) => `[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"`).join("\n")}
`;

export const codex: Client = {
  name: "codex",
  setUp: ({ url, home, trusted }) => ({
    // The last flag stands in for the user's approval of the hooks in `/hooks`.
    args: ["exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust"],
    env: { CODEX_HOME: join(home, ".codex"), SCRIPTED_KEY: "dummy" },
    files: { ".codex/config.toml": config(url, trusted) },
  }),
  again: ["resume", "--last", "-"],
  // Codex returns when the command ends or the time is up, so the time is the longest that it allows.
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
  create: (path, line) => ({
    tool: "apply_patch",
    input: `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch\n`,
  }),
  delegate: (message) => ({ namespace: "multi_agent_v1", tool: "spawn_agent", input: { message } }),
};
