import type { Finding } from "../../base/error.ts";
import { plural } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { passportOf } from "../../ledger/views/task.ts";
import type { Task } from "../../model/folds/task.ts";
import type { GitHead } from "../../model/ports/workspace.ts";
import { isClosed, isInProgress } from "../../model/transitions.ts";
import { whereabouts } from "../tasks/whereabouts.ts";

const short = (id: string): string => oneLine(id.slice(0, 7));

async function headDrift(ctx: Context, seen: string, head: string, thorough: boolean): Promise<Finding[]> {
  if (head.startsWith(seen)) return [];
  const since = await ctx.workspace.repository.commitsSince(seen);
  if (since?.onTop && !thorough) return [];
  const named = since?.commits.slice(0, 5).map(({ id, subject }) => `${short(id)} ${oneLine(subject, 60)}`) ?? [];
  const commits = since?.count ? ` It has ${plural(since.count, "new commit")}: ${named.join("; ")}.` : "";
  const how = since && !since.onTop ? ", which does not contain it" : "";
  return [
    {
      code: "head-drift",
      message: ctx.redact(`The task last saw ${short(seen)}; HEAD is now ${short(head)}${how}.${commits}`),
      hint: "Check that the task's records still apply, then run `agentpack checkpoint -m <summary>`.",
    },
  ];
}

/** How this worktree differs from the one that the passport describes. Only a thorough look minds new commits on top. */
export async function driftFindings(ctx: Context, task: Task, git: GitHead, thorough: boolean): Promise<Finding[]> {
  const passport = await passportOf(ctx, task);
  const { id, status, branch, worktree } = passport;
  if (isClosed(status) || (status === "parked" && !thorough)) return [];
  const takeUp = `\`agentpack task switch ${id}\``;
  const findings: Finding[] = [];
  if (worktree !== ctx.workspace.root) {
    const hint = `Work there, or bring it here with ${takeUp}${isInProgress(status) ? " once it is parked or that worktree is gone" : ""}.`;
    findings.push({
      code: "worktree-drift",
      message: `The task belongs to ${oneLine(worktree, 200)}, not to this worktree.`,
      hint,
    });
  }
  const name = (value: string | null) => (value ? oneLine(value, 80) : "a detached HEAD");
  const where = await whereabouts(ctx, task, git);
  if (where === "merged") {
    const message = `The task's branch ${name(branch)} has been merged into ${name(git.branch)}.`;
    const hint = passport.automatic ? "" : `Close it with \`agentpack task close\`, or go on here with ${takeUp}.`;
    findings.push({ code: "merged", message, hint });
  } else if (where === "left") {
    const message = `The task is on ${name(branch)}, but this worktree is on ${name(git.branch)}.`;
    findings.push({
      code: "branch-drift",
      message,
      hint: `Check out the task's branch, or move the task to this one with ${takeUp}.`,
    });
  }
  const seen = passport.currentHead ?? passport.baseHead;
  // A rebase rewrites the task's own commits, and nobody checkpoints an automatic task.
  const watched = where !== "rebasing" && where !== "merged" && !passport.automatic;
  if (seen && git.head && watched && (thorough || findings.length === 0))
    findings.push(...(await headDrift(ctx, seen, git.head, thorough)));
  return findings;
}
