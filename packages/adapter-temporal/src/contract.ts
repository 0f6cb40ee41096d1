// What workflows and workers agree on. It is loaded into the workflow sandbox, so it takes only types from core.
import type { Evidence, Input, Pack, Passport, Role } from "@agentpack/core";

/** The first argument of every activity on a task. */
export interface TaskRef {
  /** The task's whole id. */
  task: string;
  role?: Role;
}

export const MOVES = [
  "updateTask",
  "setRole",
  "blockTask",
  "unblockTask",
  "verifyTask",
  "closeTask",
  "abandonTask",
] as const;
export const RECORDS = [
  "recordDecision",
  "recordDeadEnd",
  "note",
  "retract",
  "recordSource",
  "addEvidence",
  "claim",
] as const;
export const PLANNING = ["setPlan", "updateStep"] as const;
const READS = [
  "resume",
  "status",
  "passport",
  "plan",
  "search",
  "sourceStatus",
  "gate",
  "auditTask",
  "auditClaims",
  "report",
] as const;

/** Every operation that takes a `TaskRef`. Parking, switching and restoring are about one clone, and have no activity. */
export const OPERATIONS = [...MOVES, ...RECORDS, ...PLANNING, "checkpoint", "run", ...READS] as const;
export type Operation = (typeof OPERATIONS)[number];

/** What a workflow learns of a task after a change. */
export interface TaskReceipt {
  task: string;
  status: Passport["status"];
  verification: Passport["verification"]["status"];
  /** The codes of the findings. */
  findings: string[];
}

type ResultOf<Name extends Operation> = Name extends (typeof READS)[number]
  ? Awaited<ReturnType<Pack[Name]>>
  : Name extends (typeof MOVES)[number]
    ? TaskReceipt
    : Name extends (typeof PLANNING)[number]
      ? undefined
      : Name extends "run"
        ? { id: string; exitCode: number; outcome: Evidence["outcome"] }
        : { id: string };

type InputOf<Name extends Operation> = [] extends Parameters<Pack[Name]> ? [input?: Input<Name>] : [input: Input<Name>];

/** The pack as a workflow sees it. A write returns a receipt, since what it wrote is in the pack. */
export type PackProxy = {
  startTask(input: Omit<Input<"startTask">, "worktree">): Promise<TaskReceipt>;
} & { [Name in Operation]: (ref: TaskRef, ...input: InputOf<Name>) => Promise<ResultOf<Name>> };

export const activityName = (operation: Operation | "startTask"): string => `agentpack.${operation}`;

const MAX_PAYLOAD_BYTES = 32 * 1024;

/** Why a value is kept out of the history, or null if it may enter. */
export function oversize(what: string, value: unknown): string | null {
  const bytes = new TextEncoder().encode(JSON.stringify(value) ?? "").length;
  if (bytes <= MAX_PAYLOAD_BYTES) return null;
  return `${what} is ${bytes} bytes, over the limit of ${MAX_PAYLOAD_BYTES} for a workflow's history.`;
}

export const OVERSIZE_HINT = "Make it smaller, or call the pack inside an activity of your own, made with `wrap`.";
