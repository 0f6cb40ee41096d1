import { checkpointsIn } from "../checkpoints/records.ts";
import { type JudgedClaim, judgeClaims, standingClaims } from "../claims/verdict.ts";
import type { Context } from "../context.ts";
import { repeatedDeadEnds } from "../dead-ends/repeated.ts";
import type { Finding } from "../error.ts";
import { presentChecks } from "../evidence/checks.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "../evidence/records.ts";
import { claimFindings } from "../findings/claims.ts";
import { driftFindings } from "../findings/drift.ts";
import { outOfScope } from "../findings/edits.ts";
import { mergeConflict } from "../findings/merge.ts";
import { overlapFindings } from "../findings/overlap.ts";
import { passportFindings } from "../findings/passport.ts";
import { staleEvidence, staleSources } from "../findings/staleness.ts";
import { unprovenVerdict } from "../findings/verification.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { damageFindings } from "../ledger/history.ts";
import { type Outline, readOutline } from "../ledger/outline.ts";
import { loadView } from "../ledger/view.ts";
import { loadTasks } from "../passport/all-tasks.ts";
import { taskChanges, workChanges } from "../passport/changes.ts";
import type { Task } from "../passport/fold.ts";
import { type RepositoryState, stateProjection } from "../passport/repository-state.ts";
import type { Passport } from "../passport/schema.ts";
import { isOpen, selectLedger } from "../passport/select.ts";
import { taskProjection } from "../passport/task-view.ts";
import { isClosed } from "../passport/transitions.ts";
import { proofOf } from "../passport/verification.ts";
import { planInResume } from "../plan/resume.ts";
import type { LedgerId } from "../ports/store.ts";
import type { GitState, Scan } from "../ports/workspace.ts";
import { checkSources, type SourceStatus } from "../sources/status.ts";
import { sourcesProjection } from "../sources/view.ts";
import { finishedTasks } from "../work/tasks/finished.ts";
import { asShown, withTitles } from "../work/tasks/title.ts";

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
  const { task, passport, events, git, scan, tasks, checks, plan } = situation;
  if (!task || !passport) return [];
  if (isClosed(passport.status)) return passportFindings(passport);
  const scoped = passport.writeScope.length > 0;
  const changes = scoped ? await taskChanges(ctx, passport.id, events, scan, Promise.resolve(git)) : null;
  return [
    ...(await driftFindings(ctx, task, git, thorough)),
    ...(await outOfScope(passport, changes ?? [])),
    ...unprovenVerdict(passport, proofOf(checks)),
    ...(plan?.findings ?? []),
    ...(scoped ? await overlapFindings(passport, tasks.filter(isOpen)) : []),
    ...passportFindings(passport),
  ];
}

/** A `thorough` look also reports what would only be noise in a resume. `choose` gives the ledger that is meant. */
export async function readSituation(ctx: Context, thorough = false, choose = selectLedger): Promise<Situation> {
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
  const checks = await judgeEvidence(ctx, presentChecks(evidence), scan);
  const changes = () => workChanges(ctx, ledger, events, scan, gitState);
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
    checks,
    claims: await judgeClaims(standingClaims(events), { checks, changes }),
    plan: passport && (await planInResume(ctx, passport, events, scan)),
    git: await gitState,
  };
  const findings = [
    ...damageFindings(ledgers.flatMap(({ damaged }) => damaged)),
    ...[task, state, cache].flatMap((view) => view?.edit?.problem?.finding ?? []),
    ...pointerFindings,
    ...(task ? mergeConflict(task.state) : []),
    ...(await repeatedDeadEnds(
      ctx,
      ledgers.toReversed().flatMap(({ attempts }) => attempts),
    )),
    ...(await taskFindings(ctx, situation, thorough)),
    ...claimFindings(situation.claims),
    ...staleEvidence(situation.checks),
    ...staleSources(situation.sources),
  ];
  return { ...situation, findings };
}
