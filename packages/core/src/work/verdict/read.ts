import type { Context } from "../../ledger/context.ts";
import { type Outline, readOutline } from "../../ledger/outline.ts";
import { latestOfEachFamily, presentChecks } from "../../model/checks.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { DamagedLine, LedgerId } from "../../model/ports/store.ts";
import type { GitState, Scan } from "../../model/ports/workspace.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "../evidence/records.ts";
import { workChanges } from "../tasks/changes.ts";
import { isConfined } from "./left-out.ts";
import { type FamilyVerdict, type JudgedRun, verdictsOf } from "./verdict.ts";

/** Each content that is compared with the present one costs a manifest's read. */
const CONTENTS_COMPARED = 4;

/** Where a ledger's checks stand. */
export interface Standing {
  /** One for each family that has been run, without `other`. */
  verdicts: FamilyVerdict[];
  /** The runs that they rest on, and the latest command of no family. Oldest first. */
  checks: Evidence[];
  events: LedgerEvent[];
  damaged: DamagedLine[];
}

async function judgeRuns(ctx: Context, events: LedgerEvent[], scan?: Promise<Scan>): Promise<JudgedRun[]> {
  const all = evidenceIn(events);
  const other = latestOfEachFamily(all.filter(({ command, family = "other" }) => command && family === "other"));
  const runs = all.filter((run) => (run.family ?? "other") !== "other" || other.includes(run));
  const own = runs.filter(({ worktree }) => worktree === ctx.store.worktree);
  const compared = new Set([
    (await scan)?.fingerprint,
    ...[...new Set(runs.toReversed().map(({ fingerprint }) => fingerprint))].slice(0, CONTENTS_COMPARED),
    ...[...presentChecks(runs), ...presentChecks(own)].map(({ fingerprint }) => fingerprint),
  ]);
  const old = runs.map(({ fingerprint }) => Boolean(fingerprint) && !compared.has(fingerprint));
  const judged = await judgeEvidence(
    ctx,
    runs.map((run, at) => (old[at] ? { ...run, fingerprint: null } : run)),
    scan,
  );
  return runs.map((event, at) => ({
    event,
    evidence: { ...(judged[at] as Evidence), ...(old[at] && { freshness: "stale" as const }) },
  }));
}

/** Gathers what the verdict goes by. A caller that has already looked at the worktree passes that on. */
export async function readStanding(
  ctx: Context,
  ledger: LedgerId,
  scan?: Promise<Scan>,
  git?: Promise<GitState>,
  outline?: Outline,
): Promise<Standing> {
  const { events, damaged } = outline ?? (await readOutline(ctx, ledger));
  const bound = events.some(({ type, fingerprint }) => type === "evidence" && fingerprint);
  const looked = scan ?? (bound ? ctx.workspace.files.scan() : undefined);
  const all = await judgeRuns(ctx, events, looked);
  const runs = all.filter(({ evidence }) => evidence.family !== "other");
  const needsChanges = runs.some(({ event }) => event.bought || (event.outcome === "passed" && isConfined(event)));
  const changes = needsChanges ? await workChanges(ctx, ledger, events, looked, git) : null;
  const verdicts = verdictsOf({ runs, worktree: ctx.store.worktree, changes });
  const shown = new Map(verdicts.flatMap(({ checks }) => checks).map((check) => [check.id, check]));
  const checks = all.flatMap(({ evidence }) => shown.get(evidence.id) ?? (evidence.family === "other" ? evidence : []));
  return { verdicts, checks, events, damaged };
}
