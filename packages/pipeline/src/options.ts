import type { AgentChoice, RunAgent } from "./agent/request.ts";
import type { PipelineEvent } from "./events.ts";

/** What the command line sets for every run. */
export interface Settings {
  /** For the stages that only read, and for those that write. Without `agent`, the first one on PATH. */
  planning: Partial<AgentChoice>;
  building: Partial<AgentChoice>;
  maxRounds: number;
  /** By default, what the project's files suggest. */
  testCommand?: string;
  /** Runs once in a new worktree. The empty text means none. */
  setupCommand?: string;
  /** The tokens of each stage's resume. */
  budget: number;
  /** For each agent process and each command. */
  timeLimitMs: number;
  team?: { size: number; budget: number; timeLimitMs: number };
}

export interface RunOptions extends Settings {
  cwd: string;
  /** `auto` begins with triage. With `task`, it goes on at that task's next stage. */
  mode: "auto" | "quick" | "ask" | "plan" | "dry-run";
  /** With `task`, it is added to that task as a constraint, or is the question of `ask`. */
  request?: string;
  task?: string;
  /** Stops the run. It then rejects with the signal's reason, once no process of it is left. */
  signal: AbortSignal;
  onEvent(event: PipelineEvent): void;
  /** Asked once, before the first change outside the pack. False ends the run as `declined`. */
  mayWrite?(what: string): Promise<boolean>;
  /** By default, the real agent's process. */
  runAgent?: RunAgent;
}
