import { type BriefingMethods, briefingUseCases } from "./briefings/methods.ts";
import { type BundleMethods, bundleUseCases } from "./bundles/methods.ts";
import { type CheckpointMethods, checkpointUseCases } from "./checkpoints/methods.ts";
import { type ClaimMethods, claimUseCases } from "./claims/methods.ts";
import { type Caller, type Context, openContext, type PackOptions } from "./context.ts";
import { type EvidenceMethods, evidenceUseCases } from "./evidence/methods.ts";
import { parseInput } from "./input/parse.ts";
import { inputs, type OperationName } from "./inputs.ts";
import { takesKey } from "./keyed-writes.ts";
import { type MarkdownMethods, markdownUseCases } from "./markdown/methods.ts";
import { type PassportMethods, passportUseCases } from "./passport/methods.ts";
import { type PlanMethods, planUseCases } from "./plan/methods.ts";
import { type RecordMethods, recordUseCases } from "./records/methods.ts";
import { type RestoreMethods, restoreUseCases } from "./restore/methods.ts";
import { unfinishedRestore } from "./restore/unfinished.ts";
import { type ResumeMethods, resumeUseCases } from "./resume/methods.ts";
import { type RootMethods, rootUseCases } from "./roots/methods.ts";
import { type SearchMethods, searchUseCases } from "./search/methods.ts";
import { type SecretsMethods, secretsUseCases } from "./secrets/methods.ts";
import { type SourceMethods, sourceUseCases } from "./sources/methods.ts";
import { type StorageMethods, storageUseCases } from "./storage/methods.ts";
import { type ChatMethods, chatUseCases } from "./work/chats/methods.ts";

/** The use cases. Each checks its input, and fails with an `AgentpackError`. Paths are taken as a person types them. */
export interface Pack
  extends PassportMethods,
    PlanMethods,
    RecordMethods,
    SourceMethods,
    EvidenceMethods,
    CheckpointMethods,
    RestoreMethods,
    StorageMethods,
    SecretsMethods,
    ClaimMethods,
    SearchMethods,
    BriefingMethods,
    RootMethods,
    BundleMethods,
    ChatMethods,
    MarkdownMethods,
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
    ...restoreUseCases,
    ...storageUseCases,
    ...secretsUseCases,
    ...claimUseCases,
    ...searchUseCases,
    ...briefingUseCases,
    ...rootUseCases,
    ...bundleUseCases,
    ...chatUseCases,
    ...markdownUseCases,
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
