import type { Pack, Passport, Role, Workspace } from "@agentpack/core";
import type { PipelineEvent, Result } from "../events.ts";
import type { RunOptions } from "../options.ts";
import type { Progress } from "../progress.ts";
import type { Material, PromptName } from "../prompts.ts";

/** One of a team, with its own resume and time limit. */
export interface Specialist {
  name: string;
  focus: string;
  resume: string;
  timeLimitMs: number;
}

/** All that a stage works with. Nothing here knows the engine that runs it. */
export interface Tools {
  /** On the task, in the stage's role, and in the worktree where the stage runs. */
  pack: Pack;
  workspace: Workspace;
  passport: Passport;
  options: RunOptions;
  /** A fresh agent, started from the resume. Gives its last message, redacted. */
  agent(prompt: PromptName, material: Material, specialist?: Specialist): Promise<string>;
  /** The pack and workspace of a worktree, whose commands run in `folder`. */
  open(dir: string, folder?: string): Promise<{ pack: Pack; workspace: Workspace }>;
  emit(event: PipelineEvent): void;
}

export interface Step {
  summary: string;
  /** The stage did its work, and the round failed. */
  failed?: boolean;
  progress?: Partial<Progress>;
  /** Ends the run. */
  result?: Pick<Result, "outcome" | "message" | "commit">;
}

export interface Stage {
  role?: Role;
  /** Which agent it starts. A planning agent only reads. */
  agent?: "planning" | "building";
  /** What the user is asked to permit, for a stage that changes anything outside the pack. */
  writes?: string;
  inLoop?: true;
  run(progress: Progress, tools: Tools): Promise<Step>;
}

export const warn = ({ emit }: Pick<Tools, "emit">, code: string, message: string, hint: string): void =>
  emit({ type: "warning", code, message, hint });

export const some = (paths: string[]): string =>
  paths.slice(0, 8).join(", ") + (paths.length > 8 ? ` and ${paths.length - 8} more` : "");
