import type { JudgedClaim } from "../claims/verdict.ts";
import type { Context } from "../context.ts";
import type { Finding } from "../error.ts";
import type { Evidence } from "../evidence/records.ts";
import type { RepositoryState } from "../passport/repository-state.ts";
import type { Passport } from "../passport/schema.ts";
import { isOpen } from "../passport/select.ts";
import { proofOf } from "../passport/verification.ts";
import type { GitState } from "../ports/workspace.ts";
import { isStale, type SourceStatus } from "../sources/status.ts";
import { isHere, readIndex } from "../work/chats/ledger/read.ts";
import { readSituation } from "./situation.ts";

/** One screen's worth: the task, its checks, what went stale, and findings. */
export interface Status {
  root: string;
  passport: Passport | null;
  /** Where work stands outside any task. */
  state: RepositoryState;
  /** What the last checkpoint said of the status. */
  progress: string | null;
  git: GitState;
  checks: Evidence[];
  claims: JudgedClaim[];
  /** Why the checks do not verify the work as it is now. Null if they do. */
  unproven: string | null;
  sources: { total: number; stale: SourceStatus[] };
  otherOpenTasks: number;
  /** When each client's hook last fired in this worktree. */
  hooks: { client: string; at: string }[];
  findings: Finding[];
}

export async function status(ctx: Context): Promise<Status> {
  const { passport, state, progress, git, checks, claims, sources, tasks, findings, ledgers } =
    await readSituation(ctx);
  const fired = (await readIndex(ctx))
    .filter((chat) => isHere(ctx, chat))
    .flatMap(({ client, hookAt }) => (hookAt ? { client, at: hookAt } : []));
  fired.sort((a, b) => (a.at < b.at ? -1 : 1));
  return {
    root: ctx.workspace.root,
    passport,
    state,
    progress,
    git,
    checks,
    claims,
    unproven: proofOf(checks, ledgers[0]?.damaged).gap ?? null,
    sources: { total: sources.length, stale: sources.filter(isStale) },
    otherOpenTasks: tasks.filter(isOpen).length,
    hooks: [...new Map(fired.map((hook) => [hook.client, hook])).values()],
    findings,
  };
}
