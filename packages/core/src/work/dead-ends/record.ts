import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { ledgerPath } from "../../ledger/history.ts";
import { firstAttempt } from "../../ledger/write.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { scopeMatcher } from "../../model/scope.ts";
import { resolveCheckpoint } from "../checkpoints/last-green.ts";
import type { Checkpoint } from "../checkpoints/records.ts";
import { type Recorded, resolvePaths } from "../records/write.ts";
import type { RestoreResult } from "../restore/result.ts";
import { placeOfRecord, selectTask, writeRecord } from "../tasks/select.ts";
import { type Attempt, attemptSince } from "./attempt.ts";
import { decisionsFor, failsNow, justUndone, lastGood, speaksOf } from "./surroundings.ts";

/** A new dead end, and what was put back for it. */
export interface RecordedDeadEnd extends Recorded {
  /** What `revert` did. Missing where there was nothing to take back. */
  reverted?: RestoreResult;
  /** Files of the attempt that `revert` left as they are, because they lie outside the write scope. */
  outsideScope?: string[];
}

const NOTHING_DONE = "Nothing was recorded or changed.";

async function refuseUnsafeRevert(ctx: Context, base: Checkpoint | null, named: boolean): Promise<void> {
  if (!named) {
    const message = `A revert has to be told what the attempt was. ${NOTHING_DONE}`;
    throw new AgentpackError("invalid-input", message, "Add --file <path>, or --since <checkpoint>.");
  }
  if (!base) {
    const hint = "Pick one with --since from `agentpack checkpoint list --all`, or leave out --revert.";
    throw new AgentpackError("no-checkpoint", `There is no named checkpoint to go back to. ${NOTHING_DONE}`, hint);
  }
  if ((await ctx.workspace.repository.head()).head === base.git.head) return;
  const message = `HEAD has moved since checkpoint ${base.id}, so a revert could undo committed work. ${NOTHING_DONE}`;
  throw new AgentpackError(
    "head-moved",
    message,
    `Leave out --revert, then preview \`agentpack restore ${base.id} --path <path>\`.`,
  );
}

/** Where nobody asked for the diff, the dead end is worth recording without it. */
async function readAttempt(
  ctx: Context,
  base: Checkpoint,
  files: string[] | undefined,
  asked: boolean,
): Promise<Attempt | null> {
  try {
    return base.snapshot || asked ? await attemptSince(ctx, base, files) : null;
  } catch (error) {
    if (asked || !(error instanceof AgentpackError)) throw error;
    ctx.warn({
      code: error.code,
      message: `The dead end is recorded without its diff. ${error.message}`,
      hint: error.hint,
    });
    return null;
  }
}

/** Without named files, edits outside the write scope may be someone else's. */
async function takeBack(ctx: Context, base: Checkpoint, paths: string[], scope: string[]) {
  const inScope = await scopeMatcher(scope);
  const [ours, outside] = [new Set(paths.filter(inScope)), paths.filter((path) => !inScope(path))];
  const { restoreFiles } = await import("../restore/files.ts");
  const options = { write: true, ignoredToo: true, tool: "record dead-end" };
  const reverted = ours.size > 0 ? await restoreFiles(ctx, base, (path) => ours.has(path), options) : undefined;
  return { ...(reverted && { reverted }), ...(outside.length > 0 && { outsideScope: outside }) };
}

export async function recordDeadEnd(ctx: Context, input: Input<"recordDeadEnd">): Promise<RecordedDeadEnd> {
  const { text, reason, since, revert } = input;
  const task = await selectTask(ctx);
  const passport = task?.passport;
  const { ledger, during } = placeOfRecord(task);
  const operation = { name: "dead-end", ledger, key: input.key };
  const first = await firstAttempt(ctx, operation);
  if (first) return { event: first };

  const files = await resolvePaths(ctx, input.files);
  const own = passport?.id ?? null;
  const asked = Boolean(since || revert);
  const base = since ? await resolveCheckpoint(ctx, since) : await lastGood(ctx, own);
  if (revert) await refuseUnsafeRevert(ctx, base, Boolean(since || files?.length));
  const sure = asked || (await failsNow(ctx, own));
  const undone = since ? null : await justUndone(ctx, own, files);
  const found = base && (sure || !undone) ? await readAttempt(ctx, base, files, asked) : null;
  // With nothing else to go by, what differs may be good work from which the attempt has already been taken out.
  const attempt = sure || (found && speaksOf(text, found.patch)) ? found : null;
  const seen = attempt?.patch ? null : undone;
  if (asked && !attempt?.patch && !seen) {
    const message = `No ${files?.length ? "named " : ""}file differs from checkpoint ${base?.id}, so the dead end has no diff.`;
    ctx.warn({ code: "no-attempt", message, hint: `See what does differ with \`agentpack diff ${base?.id}\`.` });
  }
  const diff = attempt?.patch || (seen?.patch && (await ctx.store.readFile(seen.patch)));
  const outdated = await decisionsFor(ctx, own, text);
  const event = await writeRecord(ctx, operation, async (writer) => {
    const retract = (from: LedgerId, target: string) =>
      writer.add(from, { type: "retract", target, reason: `Replaced by dead end ${writer.id}` });
    for (const { id, from } of outdated) await retract(from, id);
    if (seen) await retract(own, seen.id);
    if (!diff) return { type: "dead-end", text, reason, files, during };
    const patch = ledgerPath(ledger, `evidence/${writer.id}.patch`);
    writer.file(patch, diff);
    const added = seen?.added ?? attempt?.added;
    const where = { files: files ?? seen?.files, since: seen ? undefined : base?.id, during };
    return { type: "dead-end", text, reason, ...where, patch, added: added?.length ? added : undefined };
  });
  for (const decision of outdated) {
    const message = `Decision ${decision.id} ("${oneLine(decision.text, 120)}") chose this approach, so it is retired.`;
    ctx.warn({ code: "decision-retired", message, hint: "If it still holds, record it again." });
  }
  if (!revert || !base || !attempt) return { event };
  try {
    return { event, ...(await takeBack(ctx, base, attempt.paths, files?.length ? [] : (passport?.writeScope ?? []))) };
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    throw new AgentpackError(
      error.code,
      `Dead end ${event.id} is recorded, but its revert failed. ${error.message}`,
      error.hint,
      { cause: error },
    );
  }
}
