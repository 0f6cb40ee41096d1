import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { readHistory, standing } from "../../ledger/history.ts";
import { checkKey, isWhole, seenLive } from "../../model/checks.ts";
import type { EventOf, LedgerEvent } from "../../model/events/all.ts";
import { evidenceIn } from "../evidence/records.ts";
import { selectLedger } from "../tasks/select.ts";
import { type Checkpoint, findCheckpoint } from "./records.ts";
import { heldSnapshots } from "./retention/held.ts";

const LAST_GREEN = "last-green";

/** The newest run in a worktree that saw the tests pass, all of them, on saved content, and saw none fail on it. `events` still stand. */
export function lastGreenIn(events: LedgerEvent[], worktree: string): EventOf<"evidence"> | undefined {
  const tests = evidenceIn(events).filter((run) => run.family === "test" && seenLive(run));
  const verdicts = new Map(
    tests.filter((run) => run.outcome !== "unknown").map((run) => [run.fingerprint + checkKey(run), run]),
  );
  const red = new Set([...verdicts.values()].filter((run) => run.outcome === "failed").map((run) => run.fingerprint));
  return tests.findLast(
    (run) =>
      run.outcome === "passed" &&
      run.checkpoint &&
      !run.changedDuring &&
      isWhole(run) &&
      run.worktree === worktree &&
      !red.has(run.fingerprint),
  );
}

/** The task's own last green, or else this worktree's newest in any task. */
async function lastGreen(ctx: Context): Promise<Checkpoint> {
  const greenOf = async (ledger: string | null) =>
    lastGreenIn(standing((await readHistory(ctx, ledger)).events), ctx.store.worktree);
  let green = await greenOf(await selectLedger(ctx));
  for (const ledger of green || ctx.task ? [] : [null, ...(await ctx.store.tasks())]) {
    const other = await greenOf(ledger);
    if (other && other.ts > (green?.ts ?? "")) green = other;
  }
  if (green?.checkpoint) return findCheckpoint(ctx, green.checkpoint);
  const hint = "Run them with `agentpack run -- <command>`, or pick from `agentpack checkpoint list --all`.";
  throw new AgentpackError(
    "no-checkpoint",
    "The tests have not been seen to pass on saved content in this worktree.",
    hint,
  );
}

/** The checkpoint that an id, its start or `last-green` names. */
export async function resolveCheckpoint(ctx: Context, typed: string): Promise<Checkpoint> {
  const checkpoint = await (typed === LAST_GREEN ? lastGreen(ctx) : findCheckpoint(ctx, typed));
  // Retention never takes these, so if their snapshot is missing that is damage, and has to be refused as such.
  if (!checkpoint.snapshot || checkpoint.kind === "named" || typed === LAST_GREEN) return checkpoint;
  return (await heldSnapshots(ctx))(checkpoint.snapshot)
    ? checkpoint
    : { ...checkpoint, snapshot: null, collected: true };
}
