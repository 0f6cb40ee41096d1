import { AgentpackError } from "../../base/error.ts";
import { parseJson } from "../../base/text/json.ts";
import type { Context } from "../../ledger/context.ts";
import { derivedId } from "../../ledger/ids.ts";
import { write } from "../../ledger/write.ts";
import type { Input } from "../../model/inputs/all.ts";
import { pathMatcher, scopeMatcher } from "../../model/scope.ts";
import { resolveCheckpoint } from "../checkpoints/last-green.ts";
import { holdCap } from "../checkpoints/retention/cap.ts";
import { resolvePaths } from "../records/write.ts";
import { selectLedger, selectTask } from "../tasks/select.ts";
import { halfDone } from "./half-done.ts";
import { carryOut } from "./procedure.ts";
import type { RestoreResult } from "./result.ts";

const matcher = async (patterns: string[] | undefined) => (patterns?.length ? pathMatcher(patterns) : () => true);

async function restoreOnce(ctx: Context, input: Input<"restore">): Promise<RestoreResult> {
  const { undo = false, all = false, mode = undo ? "both" : "files" } = input;
  if (mode === "task" && input.paths?.length) {
    const hint = "Leave out --path, or use --mode both.";
    throw new AgentpackError("invalid-input", "--path picks files, and --mode task restores none.", hint);
  }
  const checkpoint = await resolveCheckpoint(ctx, input.checkpoint);
  if (undo && checkpoint.collected) {
    const message = `Retention has dropped the files of checkpoint ${checkpoint.id}, so its restore cannot be undone.`;
    throw new AgentpackError("no-snapshot", message, "Pick another from `agentpack checkpoint list --all`.");
  }
  if (undo && checkpoint.kind !== "safety") {
    const hint = "Take a safety checkpoint's id from `agentpack checkpoint list --all`, or leave out --undo.";
    throw new AgentpackError("no-checkpoint", `Checkpoint ${checkpoint.id} was not taken before a restore.`, hint);
  }
  const picked = await matcher(await resolvePaths(ctx, input.paths));
  const inScope = await scopeMatcher(all || undo ? [] : ((await selectTask(ctx))?.passport.writeScope ?? []));
  const only = (path: string) => picked(path) && inScope(path);
  const result = await carryOut(ctx, checkpoint, {
    files: mode === "task" ? null : { only, ignoredToo: all || undo },
    state: mode !== "files" || !checkpoint.snapshot,
    undo,
    write: input.write ?? false,
    tool: "restore",
  });
  for (const path of result.leftAlone) {
    if (result.reasons[path] === "not-selected" && picked(path)) result.reasons[path] = "out-of-scope";
  }
  if (input.paths?.length && checkpoint.snapshot && result.files.length === 0 && !result.leftAlone.some(picked)) {
    const hint = `See what does with \`agentpack diff ${checkpoint.id}\`.`;
    result.notes.push({ code: "no-match", message: "No file that matches --path differs from the checkpoint.", hint });
  }
  return result;
}

/** Only a finished restore leaves a receipt, so a retry after a failure runs again. */
async function restoreKeyed(ctx: Context, input: Input<"restore">, key: string): Promise<RestoreResult> {
  const ledger = await selectLedger(ctx);
  const receipt = `restores/keys/${await derivedId(ledger, "restore", key)}.json`;
  const first = await ctx.store.readFile(receipt);
  if (first !== null) return (await parseJson(first, receipt)) as RestoreResult;
  const result = await restoreOnce(ctx, input);
  // Also when nothing differed, or the retry could take back later work.
  await write(ctx, { name: "restore", ledger, key: undefined }, async (writer) => {
    writer.file(receipt, result);
    return null;
  }).catch((error) => {
    throw result.undo ? halfDone("The restore was made, but its key was not saved.", error, result.undo) : error;
  });
  return result;
}

export async function restore(ctx: Context, input: Input<"restore">): Promise<RestoreResult> {
  if (!input.write) return restoreOnce(ctx, input);
  const result = await ctx.workspace.restorer.exclusively(() =>
    input.key === undefined ? restoreOnce(ctx, input) : restoreKeyed(ctx, input, input.key),
  );
  if (result.written) await holdCap(ctx);
  return result;
}
