import { checkpointsIn } from "../checkpoints/records.ts";
import type { Context } from "../context.ts";
import type { Finding } from "../error.ts";
import { presentChecks } from "../evidence/checks.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "../evidence/records.ts";
import { passportFindings } from "../findings/passport.ts";
import { staleEvidence, staleSources } from "../findings/staleness.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { damageFindings } from "../ledger/history.ts";
import { type Outline, readOutline } from "../ledger/outline.ts";
import { loadView } from "../ledger/view.ts";
import { type RepositoryState, stateProjection } from "../passport/repository-state.ts";
import type { Passport } from "../passport/schema.ts";
import { isOpen, loadTasks, selectLedger } from "../passport/select.ts";
import { passportOf, taskProjection } from "../passport/task-view.ts";
import type { LedgerId } from "../ports/store.ts";
import type { GitState, Scan } from "../ports/workspace.ts";
import { checkSources, type SourceStatus } from "../sources/status.ts";
import { sourcesProjection } from "../sources/view.ts";

/** Where the work stands, checked against the worktree. */
export interface Situation {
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
  const ledgers: Situation["ledgers"] = [];
  for (const id of new Set([ledger, null])) ledgers.push({ id, ...(await readOutline(ctx, id)) });
  const events = ledgers[0]?.events ?? [];
  const evidence = evidenceIn(events);
  const scan = evidence.some(({ fingerprint }) => fingerprint) ? early(ctx.workspace.files.scan()) : undefined;

  const task = ledger ? await loadView(ctx, taskProjection(ledger)) : null;
  const state = await loadView(ctx, stateProjection);
  const cache = await loadView(ctx, sourcesProjection);
  const sources = await checkSources(ctx, [...cache.state.values()]);
  const otherTasks = (await loadTasks(ctx)).filter((other) => isOpen(other) && other.passport.id !== ledger);
  const checks = await judgeEvidence(ctx, presentChecks(evidence), scan);
  const passport = task && (await passportOf(ctx, task.state));
  const git = await gitState;
  return {
    passport,
    state: state.state,
    events,
    ledgers,
    progress:
      (ledger ? checkpointsIn(events).findLast(({ status }) => status)?.status : state.state.currentStatus) || null,
    git,
    scan,
    checks,
    sources,
    otherTasks: otherTasks.map((other) => other.passport),
    findings: [
      ...damageFindings(ledgers.flatMap(({ damaged }) => damaged)),
      ...[task, state, cache].flatMap((view) => view?.edit?.problem?.finding ?? []),
      ...(passport ? passportFindings(passport, git) : []),
      ...staleEvidence(checks),
      ...staleSources(sources),
    ],
  };
}
