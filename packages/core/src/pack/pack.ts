import { parseInput } from "../base/input/parse.ts";
import { type Caller, type Context, openContext, type PackOptions } from "../ledger/context.ts";
import { inputs, type OperationName } from "../model/inputs/all.ts";
import { unfinishedRestore } from "../work/restore/unfinished.ts";
import { takesKey } from "./keyed-writes.ts";
import { type BundleMethods, bundleUseCases } from "./methods/bundles.ts";
import { type ChatMethods, chatUseCases } from "./methods/chats.ts";
import { type CheckpointMethods, checkpointUseCases } from "./methods/checkpoints.ts";
import { type EvidenceMethods, evidenceUseCases } from "./methods/evidence.ts";
import { type PastMethods, pastUseCases } from "./methods/past.ts";
import { type PlanMethods, planUseCases } from "./methods/plans.ts";
import { type RecordMethods, recordUseCases } from "./methods/records.ts";
import { type ResumeMethods, resumeUseCases } from "./methods/resume.ts";
import { type SearchMethods, searchUseCases } from "./methods/search.ts";
import { type SecretsMethods, secretsUseCases } from "./methods/secrets.ts";
import { type SourceMethods, sourceUseCases } from "./methods/sources.ts";
import { type PassportMethods, passportUseCases } from "./methods/tasks.ts";

/** The use cases. Each checks its input, and fails with an `AgentpackError`. Paths are taken as a person types them. */
export interface Pack
  extends PassportMethods,
    PlanMethods,
    RecordMethods,
    SourceMethods,
    EvidenceMethods,
    CheckpointMethods,
    SecretsMethods,
    SearchMethods,
    BundleMethods,
    ChatMethods,
    PastMethods,
    ResumeMethods {
  /** Where the pack is kept. The worktrees of one repository share it. */
  readonly location: string;
  /** The same pack, for another task, role, client or chat. */
  with(caller: Caller): Pack;
}

const useCases: Record<OperationName, () => Promise<(ctx: Context, input: never, options: never) => Promise<unknown>>> =
  {
    ...passportUseCases,
    ...planUseCases,
    ...recordUseCases,
    ...sourceUseCases,
    ...evidenceUseCases,
    ...checkpointUseCases,
    ...secretsUseCases,
    ...searchUseCases,
    ...bundleUseCases,
    ...chatUseCases,
    ...pastUseCases,
    ...resumeUseCases,
  };

function assemble(options: PackOptions, histories: Context["histories"]): Pack {
  const method = (name: OperationName) => async (input: unknown, extra: never) => {
    const parsed = parseInput(inputs[name], input) as never;
    const ctx = { ...(await openContext(options, histories)), writes: takesKey(name) || name === "observe" };
    const unfinished = await unfinishedRestore(ctx);
    if (unfinished) ctx.warn(unfinished);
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
