import type { Finding } from "../base/error.ts";
import type { Context } from "../ledger/context.ts";
import type { RepositoryState } from "../ledger/views/repository.ts";
import type { Passport } from "../model/passport.ts";
import type { GitState } from "../model/ports/workspace.ts";
import { isHere, readIndex } from "../work/chats/ledger/read.ts";
import type { JudgedClaim } from "../work/claims/verdict.ts";
import type { Evidence } from "../work/evidence/records.ts";
import { isStale, type SourceStatus } from "../work/sources/status.ts";
import { isOpen } from "../work/tasks/select.ts";
import type { FamilyVerdict } from "../work/verdict/verdict.ts";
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
  /** What is known of each family of checks, for the files as they are. */
  verdicts: FamilyVerdict[];
  /** The runs that the verdicts rest on. */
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
  const { passport, state, progress, git, verdicts, checks, claims, sources, tasks, findings, proof } =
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
    verdicts,
    checks,
    claims,
    unproven: proof.gap ?? null,
    sources: { total: sources.length, stale: sources.filter(isStale) },
    otherOpenTasks: tasks.filter(isOpen).length,
    hooks: [...new Map(fired.map((hook) => [hook.client, hook])).values()],
    findings,
  };
}
