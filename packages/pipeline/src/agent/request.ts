export const AGENTS = ["claude", "codex", "gemini", "opencode", "cursor", "agn"] as const;

export interface AgentChoice {
  agent: (typeof AGENTS)[number];
  /** By default, the agent's own. */
  model?: string;
}

/** What an agent says or does while it runs. Not redacted, and not yet safe for a terminal. */
export interface AgentOutput {
  kind: "text" | "tool";
  text: string;
}

export interface AgentRequest extends AgentChoice {
  prompt: string;
  cwd: string;
  access: "read" | "write";
  /** Added to this process's variables. */
  env: Record<string, string>;
  timeLimitMs: number;
  signal: AbortSignal;
  onOutput(output: AgentOutput): void;
}

/** Runs one fresh agent process to its end, and gives its last message. No process of it is left when this settles. */
export type RunAgent = (request: AgentRequest) => Promise<string>;
