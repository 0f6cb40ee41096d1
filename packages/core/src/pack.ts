import type { CheckpointDiff } from "./checkpoints/diff.ts";
import type { Checkpoint } from "./checkpoints/records.ts";
import { type Caller, type Context, openContext, type PackOptions } from "./context.ts";
import type { Evidence } from "./evidence/records.ts";
import type { RunOptions, RunResult } from "./evidence/run.ts";
import { parseInput } from "./input/parse.ts";
import { type Input, inputs, type OperationName } from "./inputs.ts";
import type { TaskSummary } from "./passport/list.ts";
import type { PassportResult } from "./passport/result.ts";
import type { ReplayedEvent, ShownRecord } from "./records/read.ts";
import { note, type Recorded, recordDeadEnd, recordDecision, retract } from "./records/write.ts";
import type { Resume } from "./resume/resume.ts";
import type { Status } from "./resume/status.ts";
import type { SourceStatus } from "./sources/status.ts";

/** The use cases. Each checks its input, and fails with an `AgentpackError`. Paths are taken as a person types them. */
export interface Pack {
  /** Where the pack is kept. The worktrees of one repository share it. */
  readonly location: string;
  /** The same pack, for another task, role, client or chat. */
  with(caller: Caller): Pack;

  startTask(input: Input<"startTask">): Promise<PassportResult>;
  updateTask(input: Input<"updateTask">): Promise<PassportResult>;
  closeTask(input?: Input<"closeTask">): Promise<PassportResult>;
  passport(input?: Input<"passport">): Promise<PassportResult>;
  listTasks(input?: Input<"listTasks">): Promise<{ tasks: TaskSummary[] }>;

  recordDecision(input: Input<"recordDecision">): Promise<Recorded>;
  recordDeadEnd(input: Input<"recordDeadEnd">): Promise<Recorded>;
  note(input: Input<"note">): Promise<Recorded>;
  retract(input: Input<"retract">): Promise<Recorded>;
  show(input: Input<"show">): Promise<ShownRecord>;
  /** Oldest first. `total` counts the events that matched before the limit. */
  replay(input?: Input<"replay">): Promise<{ events: ReplayedEvent[]; total: number }>;

  recordSource(input: Input<"recordSource">): Promise<Recorded>;
  sourceStatus(input?: Input<"sourceStatus">): Promise<{ sources: SourceStatus[] }>;

  /** Evidence on the caller's word. Its freshness is always unknown. */
  addEvidence(input: Input<"addEvidence">): Promise<Recorded>;
  listEvidence(input?: Input<"listEvidence">): Promise<{ evidence: Evidence[] }>;
  /** Runs a command, and binds its result to the worktree's content. A failing command does not throw. */
  run(input: Input<"run">, options?: RunOptions): Promise<RunResult>;

  checkpoint(input: Input<"checkpoint">): Promise<{ checkpoint: Checkpoint }>;
  listCheckpoints(input?: Input<"listCheckpoints">): Promise<{ checkpoints: Checkpoint[] }>;
  diff(input?: Input<"diff">): Promise<CheckpointDiff>;

  resume(input?: Input<"resume">): Promise<Resume>;
  status(): Promise<Status>;
}

type UseCase<Name extends OperationName> = (
  ctx: Context,
  input: Input<Name>,
  options?: Parameters<Pack[Name]>[1],
) => ReturnType<Pack[Name]>;

// Loaded on first use, so that recording one line does not pay for the rest.
const useCases: { [Name in OperationName]: () => Promise<UseCase<Name>> } = {
  startTask: async () => (await import("./passport/start.ts")).startTask,
  updateTask: async () => (await import("./passport/update.ts")).updateTask,
  closeTask: async () => (await import("./passport/close.ts")).closeTask,
  passport: async () => (await import("./passport/result.ts")).showPassport,
  listTasks: async () => (await import("./passport/list.ts")).listTasks,
  recordDecision: async () => recordDecision,
  recordDeadEnd: async () => recordDeadEnd,
  note: async () => note,
  retract: async () => retract,
  show: async () => (await import("./records/read.ts")).show,
  replay: async () => (await import("./records/read.ts")).replay,
  recordSource: async () => (await import("./sources/record.ts")).recordSource,
  sourceStatus: async () => (await import("./sources/status.ts")).sourceStatus,
  addEvidence: async () => (await import("./evidence/add.ts")).addEvidence,
  listEvidence: async () => (await import("./evidence/records.ts")).listEvidence,
  run: async () => (await import("./evidence/run.ts")).run,
  checkpoint: async () => (await import("./checkpoints/create.ts")).createCheckpoint,
  listCheckpoints: async () => (await import("./checkpoints/records.ts")).listCheckpoints,
  diff: async () => (await import("./checkpoints/diff.ts")).diff,
  resume: async () => (await import("./resume/resume.ts")).resume,
  status: async () => (await import("./resume/status.ts")).status,
};

function assemble(options: PackOptions, histories: Context["histories"]): Pack {
  const method =
    <Name extends OperationName>(name: Name) =>
    async (input: unknown, extra?: Parameters<Pack[Name]>[1]) => {
      const parsed = parseInput(inputs[name], input) as Input<Name>;
      const ctx = await openContext(options, histories);
      return (await useCases[name]())(ctx, parsed, extra);
    };
  const names = Object.keys(useCases) as OperationName[];
  return {
    ...(Object.fromEntries(names.map((name) => [name, method(name)])) as unknown as Pick<Pack, OperationName>),
    location: options.store.location,
    with: (caller) => assemble({ ...options, ...caller }, histories),
  };
}

/** Joins a store and a workspace into a pack. It does no I/O until a method is called. */
export const createPack = (options: PackOptions): Pack => assemble(options, new Map());
