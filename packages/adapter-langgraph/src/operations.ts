import type { inputs } from "@agentpack/core";

export type Operation = keyof typeof inputs;

/** The operations that a model gets, and what it is told of each. They change nothing outside the pack. */
export const OFFERED: Partial<Record<Operation, string>> = {
  resume: "Where the task stands now, within a token budget.",
  search: "Find records of any task.",
  show: "One record in full, by id.",
  replay: "The task's latest events.",
  recordDecision: "Keep a choice, with its reason.",
  recordDeadEnd: "Keep an approach that did not work.",
  note: "Keep a note. `to` addresses it to a role.",
  retract: "Withdraw a wrong record.",
  recordSource: "Keep a conclusion about a file, or about lines such as 10-40.",
  sourceStatus: "Whether conclusions about files still hold.",
  addEvidence: "Keep output on your own word. It never counts as fresh.",
  claim: "State a check's outcome, and get the evidence's verdict on it.",
  checkpoint: "Save the files and the task's state.",
  diff: "The files that differ between checkpoints, or since the latest.",
  setPlan: "Replace the plan with markdown or JSON.",
  plan: "Read the plan.",
  updateStep: "Set a plan step's status or role.",
  startTask: "Begin a task.",
  updateTask: "Change the passport. nextActions is replaced, and other lists grow.",
  auditTask: "List drift, stale records and edits out of scope.",
  verifyTask: "Begin verification, or give its verdict.",
  closeTask: "Complete the task.",
};

/** These run commands or change the user's files, so they are offered only when asked for by name. */
export const ON_REQUEST: Record<"run" | "restore", string> = {
  run: "Run a command in the worktree, and keep the result as evidence bound to the files.",
  restore: "Put files back as a checkpoint has them. Only previews, unless `write` is true.",
};

/** `key` is the adapter's to set. The others would revert files or add a worktree. */
export const WITHHELD_FIELDS: readonly string[] = ["key", "revert", "worktree"];
