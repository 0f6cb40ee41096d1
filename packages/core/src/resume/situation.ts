import type { Finding } from "../base/error.ts";
import type { Context } from "../ledger/context.ts";
import { damageFindings } from "../ledger/history.ts";
import { type Outline, readOutline } from "../ledger/outline.ts";
import { loadView } from "../ledger/view.ts";
import { type RepositoryState, stateProjection } from "../ledger/views/repository.ts";
import { sourcesProjection } from "../ledger/views/sources.ts";
import { taskProjection } from "../ledger/views/task.ts";
import type { LedgerEvent } from "../model/events/all.ts";
import type { Task } from "../model/folds/task.ts";
import type { Passport } from "../model/passport.ts";
import type { LedgerId } from "../model/ports/store.ts";
import type { GitState, Scan } from "../model/ports/workspace.ts";
import { isClosed } from "../model/transitions.ts";
import { checkpointsIn } from "../work/checkpoints/records.ts";
import { type JudgedClaim, judgeClaims, standingClaims } from "../work/claims/verdict.ts";
import { repeatedDeadEnds } from "../work/dead-ends/repeated.ts";
import { type Evidence, evidenceIn } from "../work/evidence/records.ts";
import { claimFindings } from "../work/findings/claims.ts";
import { driftFindings } from "../work/findings/drift.ts";
import { outOfScope } from "../work/findings/edits.ts";
import { mergeConflict } from "../work/findings/merge.ts";
import { overlapFindings } from "../work/findings/overlap.ts";
import { passportFindings } from "../work/findings/passport.ts";
import { staleEvidence, staleSources } from "../work/findings/staleness.ts";
import { boughtFindings, unprovenVerdict } from "../work/findings/verification.ts";
import { finishedTasks } from "../work/lifecycle/finished.ts";
import { checkSources, type SourceStatus } from "../work/sources/status.ts";
import { waitingFindings } from "../work/sync/state.ts";
import { loadTasks } from "../work/tasks/all-tasks.ts";
import { taskChanges } from "../work/tasks/changes.ts";
import { isOpen, selectLedger } from "../work/tasks/select.ts";
import { asShown, withTitles } from "../work/tasks/title.ts";
import { type Proof, proofOf } from "../work/verdict/proof.ts";
import { readStanding } from "../work/verdict/read.ts";
import type { FamilyVerdict } from "../work/verdict/verdict.ts";
import { planInResume } from "./plan-items.ts";

/** Where the work stands, checked against the worktree. */
export interface Situation {
  task: Task | null;
  passport: Passport | null;
  state: RepositoryState;
  /** The outline of the task's ledger, or of the repository's where there is no task. Oldest first. */
  events: LedgerEvent[];
  /** The task's ledger, if there is a task, and then the repository's. */
  ledgers: (Outline & { id: LedgerId })[];
  /** What the last checkpoint said of the status. */
  progress: string | null;
  git: GitState;
  scan: Promise<Scan> | undefined;
  verdicts: FamilyVerdict[];
  proof: Proof;
  checks: Evidence[];
  claims: JudgedClaim[];
  sources: SourceStatus[];
  plan: Awaited<ReturnType<typeof planInResume>> | null;
  /** All the other tasks, oldest first. */
  tasks: Task[];
  findings: Finding[];
}

/** Work that is started early and awaited later must not count as an unhandled failure in between. */
function early<Value>(work: Promise<Value>): Promise<Value> {
  work.catch(() => undefined);
  return work;
}

async function taskFindings(
  ctx: Context,
  situation: Omit<Situation, "findings">,
  thorough: boolean,
): Promise<Finding[]> {
  const { task, passport, events, git, scan, tasks, proof, plan } = situation;
  if (!task || !passport) return [];
  if (isClosed(passport.status)) return passportFindings(passport);
  const scoped = passport.writeScope.length > 0;
  const changes = scoped ? await taskChanges(ctx, passport.id, events, scan, Promise.resolve(git)) : null;
  return [
    ...(await driftFindings(ctx, task, git, thorough)),
    ...(await outOfScope(passport, changes ?? [])),
    ...unprovenVerdict(passport, proof),
    ...(plan?.findings ?? []),
    ...(scoped ? await overlapFindings(passport, tasks.filter(isOpen)) : []),
    ...passportFindings(passport),
  ];
}

/** A `thorough` look also reports what would only be noise in a resume. `choose` gives the ledger that is meant. */
export async function readSituation(
  ctx: Context,
  thorough = false,
  choose = selectLedger,
  asEnded = false,
): Promise<Situation> {
  const gitState = early(ctx.workspace.repository.state());
  const pointerFindings: Finding[] = [];
  const warn = (finding: Finding) =>
    finding.code === "closed-current" ? void pointerFindings.push(finding) : ctx.warn(finding);
  const ledger = await choose({ ...ctx, warn });
  const ledgers: Situation["ledgers"] = [];
  for (const id of new Set([ledger, null])) ledgers.push({ id, ...(await readOutline(ctx, id)) });
  const events = ledgers[0]?.events ?? [];
  const evidence = evidenceIn(events);
  const task = ledger ? await loadView(ctx, taskProjection(ledger)) : null;
  const needsScan = evidence.some(({ fingerprint }) => fingerprint) || task?.state.passport.writeScope.length;
  const scan = needsScan ? early(ctx.workspace.files.scan()) : undefined;

  const state = await loadView(ctx, stateProjection);
  const cache = await loadView(ctx, sourcesProjection);
  const passport = task && (await asShown(ctx, task.state));
  const sources = await checkSources(ctx, [...cache.state.values()], scan);
  const standing = await readStanding(ctx, ledger, scan, gitState, ledgers[0], asEnded);
  const others = (await loadTasks(ctx)).filter((other) => other.passport.id !== ledger);
  const over = await finishedTasks(ctx, others, await gitState);
  const situation = {
    task: task?.state ?? null,
    passport,
    state: state.state,
    events,
    ledgers,
    progress:
      (ledger ? checkpointsIn(events).findLast(({ status }) => status)?.status : state.state.currentStatus) || null,
    sources,
    tasks: await withTitles(
      ctx,
      others.filter((other) => !over.has(other.passport.id)),
    ),
    scan,
    verdicts: standing.verdicts,
    proof: proofOf(standing),
    checks: standing.checks,
    claims: judgeClaims(standingClaims(events), standing),
    plan: passport && (await planInResume(ctx, passport, events, scan)),
    git: await gitState,
  };
  const findings = [
    ...damageFindings(ledgers.flatMap(({ damaged }) => damaged)),
    ...[task, state, cache].flatMap((view) => view?.edit?.problem?.finding ?? []),
    ...pointerFindings,
    // It is about this machine, and so of no use in what leaves it.
    ...((!ctx.withoutChats && (await ctx.clients?.checkInstall?.())) || []),
    ...(ctx.withoutChats ? [] : await waitingFindings(ctx)),
    ...(task ? mergeConflict(task.state) : []),
    ...(await repeatedDeadEnds(
      ctx,
      ledgers.toReversed().flatMap(({ attempts }) => attempts),
    )),
    ...boughtFindings(situation.verdicts),
    ...(await taskFindings(ctx, situation, thorough)),
    ...claimFindings(situation.claims),
    ...staleEvidence(situation.verdicts),
    ...staleSources(situation.sources),
  ];
  return { ...situation, findings };
}
