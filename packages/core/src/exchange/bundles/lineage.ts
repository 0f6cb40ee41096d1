import * as v from "valibot";
import type { Context } from "../../ledger/context.ts";
import { ledgerPath } from "../../ledger/history.ts";
import { checksum, readSealed, seal } from "../../ledger/stamp.ts";
import type { FileVersion } from "../../model/ports/transfer.ts";

/**
 * The versions of a file that this worktree has sent or received for a task, oldest first, and the commit under the
 * last. They tell a file that merely has an older version from one that holds work of its own.
 */
export type Lineages = Map<string, { commit: string | null; versions: FileVersion[] }>;

const KIND = "lineages 1";
const version = v.nullable(v.string());
const savedSchema = v.array(v.tuple([v.string(), v.object({ commit: version, versions: v.array(version) })]));

const fileOf = (ctx: Context, task: string): string => ledgerPath(task, `carried/${checksum(ctx.store.worktree)}.json`);

/** Without its file, more imports end in a conflict, and nothing is lost. */
export async function readLineages(ctx: Context, task: string): Promise<Lineages> {
  const saved = v.safeParse(savedSchema, readSealed((await ctx.store.readFile(fileOf(ctx, task))) ?? "", KIND));
  return new Map(saved.success ? saved.output : []);
}

export const saveLineages = (ctx: Context, task: string, lineages: Lineages): Promise<void> =>
  ctx.store.writeView(fileOf(ctx, task), seal([...lineages], KIND));

/** Whether `later` went through all of `earlier`. */
export const continues = (later: FileVersion[] | undefined, earlier: FileVersion[]): boolean =>
  later !== undefined && later.length >= earlier.length && earlier.every((one, at) => one === later[at]);
