import type { Context } from "../context.ts";
import type { Finding } from "../error.ts";
import { presentChecks } from "../evidence/checks.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "../evidence/records.ts";
import { passportFindings } from "../findings/passport.ts";
import { staleEvidence, staleSources } from "../findings/staleness.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { damageFindings, readHistory, standing } from "../ledger/history.ts";
import { loadView } from "../ledger/view.ts";
import { type RepositoryState, stateProjection } from "../passport/repository-state.ts";
import type { Passport } from "../passport/schema.ts";
import { isOpen, loadTasks, selectLedger } from "../passport/select.ts";
import { passportOf, taskProjection } from "../passport/task-view.ts";
import type { GitState, Scan } from "../ports/workspace.ts";
import { checkSources, type SourceStatus } from "../sources/status.ts";
import { sourcesProjection } from "../sources/view.ts";

/** Where the work stands, checked against the worktree. */
export interface Situation {
  passport: Passport | null;
  state: RepositoryState;
  /** What still stands in the task's ledger, or in the repository's where there is no task. Oldest first. */
  events: LedgerEvent[];
  /** The repository's own records, beneath a task. */
  beneath: LedgerEvent[];
  git: GitState;
  scan: Promise<Scan> | undefined;
  checks: Evidence[];
  sources: SourceStatus[];
  otherTasks: Passport[];
  findings: Finding[];
}

/** Work that is started early and awaited later must not count as an unhandled failure in between. */
function early<Value>(work: Promise<Value>): Promise<Value> {
  work.catch(() => undefined);
  return work;
}

export async function readSituation(ctx: Context): Promise<Situation> {
  const gitState = early(ctx.workspace.repository.state());
  const ledger = await selectLedger(ctx);
  const repository = await readHistory(ctx, null);
  const history = ledger ? await readHistory(ctx, ledger) : repository;
  const events = standing(history.events);
  const evidence = evidenceIn(events);
  const scan = evidence.some(({ fingerprint }) => fingerprint) ? early(ctx.workspace.files.scan()) : undefined;

  const task = ledger ? await loadView(ctx, taskProjection(ledger), history) : null;
  const state = await loadView(ctx, stateProjection, repository);
  const cache = await loadView(ctx, sourcesProjection, repository);
  const sources = await checkSources(ctx, [...cache.state.values()]);
  const otherTasks = (await loadTasks(ctx)).filter((other) => isOpen(other) && other.passport.id !== ledger);
  const checks = await judgeEvidence(ctx, presentChecks(evidence), scan);
  const passport = task && (await passportOf(ctx, task.state));
  const git = await gitState;
  return {
    passport,
    state: state.state,
    events,
    beneath: ledger ? standing(repository.events) : [],
    git,
    scan,
    checks,
    sources,
    otherTasks: otherTasks.map((other) => other.passport),
    findings: [
      ...damageFindings(ledger ? [...history.damaged, ...repository.damaged] : history.damaged),
      ...[task, state, cache].flatMap((view) => view?.edit?.problem?.finding ?? []),
      ...(passport ? passportFindings(passport, git) : []),
      ...staleEvidence(checks),
      ...staleSources(sources),
    ],
  };
}
