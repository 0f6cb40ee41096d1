import { AgentpackError, type Pack } from "@agentpack/core";
import * as v from "valibot";
import { STAGES } from "./events.ts";

const NAME = "pipeline";

const maybeText = v.optional(v.string());
const texts = v.optional(v.array(v.string()), () => []);

const progressSchema = v.object({
  next: v.picklist(STAGES),
  /** Of the loop that `next` is in. */
  round: v.optional(v.number(), 1),
  testCommand: maybeText,
  /** Where the test and set-up commands run, relative to the worktree. */
  folder: maybeText,
  /** The files and HEAD before a quick fix's first attempt. */
  quick: v.optional(v.object({ checkpoint: v.string(), head: v.nullable(v.string()) })),
  /** No test is practical, so a reviewer judges the plan's criteria. */
  byReview: v.optional(v.boolean(), false),
  /** The id of the research report. */
  research: maybeText,
  /** Set once the task has a worktree. `checkpoint` holds its files before any agent wrote there. */
  worktree: v.optional(
    v.object({
      branch: v.string(),
      head: v.string(),
      checkpoint: v.string(),
      /** The user's own working tree. */
      origin: maybeText,
      setupCommand: maybeText,
      /** When the set-up ended, in milliseconds. */
      readyAt: v.optional(v.number()),
    }),
  ),
  tests: texts,
  /** The frozen tests passed before the change too. */
  passedBefore: v.optional(v.boolean()),
  /** The checkpoint that holds the frozen tests. */
  frozenAt: maybeText,
  /** What the writer of this round said that it did. */
  attempt: maybeText,
  /** The id of the latest test run. */
  evidence: maybeText,
  /** The content that passed or was accepted, which is the only one to commit, and what the test run left in it. */
  approved: v.optional(v.object({ fingerprint: v.string(), leftovers: texts })),
});

/** All that a run knows beyond the task's ordinary records. It is saved in the passport after each stage. */
export type Progress = v.InferOutput<typeof progressSchema>;

export const beginAt = (next: Progress["next"]): Progress => v.parse(progressSchema, { next });

export async function readProgress(pack: Pack): Promise<Progress | null> {
  const { data } = await pack.progress({ name: NAME });
  if (!data) return null;
  const parsed = v.safeParse(progressSchema, data);
  if (parsed.success) return parsed.output;
  const message = "The task's progress was saved by another release of the pipeline, or was edited.";
  throw new AgentpackError("task-incompatible", message, "Upgrade Agentpack, or start a new run with the request.");
}

export async function saveProgress(pack: Pack, data: Progress): Promise<void> {
  await pack.saveProgress({ name: NAME, data });
}
