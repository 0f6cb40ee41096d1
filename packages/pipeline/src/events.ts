import type { Finding, PlanStep } from "@agentpack/core";
import type { AgentChoice, AgentOutput } from "./agent/request.ts";

export const STAGES = [
  "triage",
  "quick",
  "research",
  "plan",
  "worktree",
  "write-tests",
  "critique",
  "code",
  "test",
  "review",
  "commit",
] as const;

export type StageName = (typeof STAGES)[number];

/** How a run ended. An error or a signal is thrown instead. */
export interface Result {
  /**
   * `passed`: the test command did. `accepted`: a reviewer judged written criteria. `unverified`: a quick fix with no
   * test command, or one that changed tests. `blocked`: out of rounds, or the commit was refused. `declined`: the first write was not permitted.
   */
  outcome: "passed" | "accepted" | "unverified" | "planned" | "answered" | "ready" | "blocked" | "declined";
  /** For people: the answer, the stages of a dry run, or what happened and what to do next. */
  message: string;
  task?: string;
  worktree?: string;
  branch?: string;
  commit?: string;
}

/** `--json` prints these, one a line. Their text is redacted. */
export type PipelineEvent =
  | { type: "task"; task: string; title: string }
  | ({ type: "stage-start"; stage: StageName | "ask"; round?: number } & Partial<AgentChoice>)
  | ({ type: "agent"; stage: StageName | "ask"; specialist?: string } & AgentOutput)
  | { type: "stage-end"; stage: StageName | "ask"; ok: boolean; summary: string; durationMs: number }
  | { type: "plan"; steps: PlanStep[] }
  | ({ type: "warning" } & Finding)
  | ({ type: "result" } & Result);
