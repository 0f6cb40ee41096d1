/** The clients that run agents in a project, and so have hooks. */
export const AGENT_CLIENTS = ["claude", "codex", "gemini", "opencode", "cursor", "copilot", "windsurf"] as const;
export const TARGETS = [...AGENT_CLIENTS, "claude-desktop", "git"] as const;

export type AgentClient = (typeof AGENT_CLIENTS)[number];
export type Target = (typeof TARGETS)[number];

/** In the pack. One line of JSON for each hook that failed: `ts`, `client`, `worktree` and `message`. */
export const HOOK_ERRORS = "hook-errors.jsonl";

/** What runs a hook or the server for every project: `install --global`, or a plugin. It is also the command's flag. */
export type Route = "global" | "plugin";

/** With this variable set to 1, a hook reads its event, answers with this word and the client, and keeps nothing. */
export const PROBE = "AGENTPACK_PROBE";
