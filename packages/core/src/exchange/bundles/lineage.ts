import { cacheAt } from "../../ledger/cache.ts";
import type { Context } from "../../ledger/context.ts";
import { ledgerPath } from "../../ledger/history.ts";
import { checksum } from "../../ledger/stamp.ts";
import type { FileVersion } from "../../model/ports/transfer.ts";

/**
 * The versions of a file that this worktree has sent or received for a task, oldest first, and the commit under the
 * last. They tell a file that merely has an older version from one that holds work of its own.
 */
export type Lineages = Map<string, Entries[number][1]>;
type Entries = [path: string, { commit: string | null; versions: FileVersion[] }][];

const saved = (ctx: Context, task: string) =>
  cacheAt<Entries>(ledgerPath(task, `carried/${checksum(ctx.store.worktree)}.json`), "lineages 1");

/** Without its file, more imports end in a conflict, and nothing is lost. */
export const readLineages = async (ctx: Context, task: string): Promise<Lineages> =>
  new Map(await saved(ctx, task).read(ctx));

export const saveLineages = (ctx: Context, task: string, lineages: Lineages): Promise<void> =>
  saved(ctx, task).save(ctx, [...lineages]);

/** Whether `later` went through all of `earlier`. */
export const continues = (later: FileVersion[] | undefined, earlier: FileVersion[]): boolean =>
  later !== undefined && later.length >= earlier.length && earlier.every((one, at) => one === later[at]);
