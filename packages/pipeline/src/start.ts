import { existsSync, realpathSync } from "node:fs";
import { relative, sep } from "node:path";
import { AgentpackError, oneLine, type Pack, type Passport, type PlanResult } from "@agentpack/core";
import { commandFolder, detectTestCommand } from "./commands.ts";
import type { RunOptions } from "./options.ts";
import { beginAt, type Progress, readProgress } from "./progress.ts";
import { openProject, type Project } from "./project.ts";
import { storedPlan } from "./stored-plan.ts";

/** Where a run begins. Finding that out writes nothing. */
export interface Start {
  /** Missing for a new request. */
  passport?: Passport;
  progress: Progress;
  /** The folder in which the next stage runs. */
  root: string;
}

const FIRST = { auto: "triage", "dry-run": "triage", ask: "triage", quick: "quick", plan: "research" } as const;

function refuseStale(id: string, stored: PlanResult | null): void {
  const replan = `Plan it again with \`agentpack-pipeline --task ${id} --plan\`.`;
  const stale = stored?.findings.find(({ code }) => code === "stale-plan");
  if (stale) throw new AgentpackError("stale-plan", stale.message, replan);
  if (stored?.plan.steps.every(({ status }) => status === "completed")) {
    throw new AgentpackError("task-closed", `Every step of the plan of ${id} is completed.`, replan);
  }
}

/** The task's own worktree. The stages after `worktree` must never run in the user's. */
async function worktreeOf({ store }: Project, { id }: Passport, branch: string): Promise<string> {
  for (const { path } of await store.worktrees()) {
    if (!path || !existsSync(path)) continue;
    if ((await (await openProject(path)).workspace.repository.head()).branch === branch) return path;
  }
  const hint = `Make one with \`git worktree prune && git worktree add <folder> ${branch}\`, or start a new run.`;
  throw new AgentpackError(
    "task-held-elsewhere",
    `No worktree is on ${branch}, where task ${id} was being built.`,
    hint,
  );
}

async function nextOf(pack: Pack, { id }: Passport, mode: RunOptions["mode"]): Promise<Progress> {
  const [saved, plan] = [await readProgress(pack), await storedPlan(pack)];
  const redirected = mode === "plan" || mode === "quick";
  if (saved?.worktree && redirected) {
    const hint = `Go on with \`agentpack-pipeline --task ${id}\`.`;
    throw new AgentpackError("usage", `Task ${id} is being built in its worktree, so --${mode} does not apply.`, hint);
  }
  if (redirected)
    return {
      ...(saved ?? beginAt(FIRST[mode])),
      next: mode === "plan" && saved?.next === "plan" ? "plan" : FIRST[mode],
    };
  const progress = saved ?? beginAt(plan ? "worktree" : "triage");
  if (progress.next === "worktree") refuseStale(id, plan);
  return progress;
}

export async function findStart(project: Project, options: RunOptions): Promise<Start> {
  const { root } = project.workspace;
  const started = relative(realpathSync.native(root), realpathSync.native(options.cwd)).split(sep).join("/") || ".";
  const withCommand = (saved: Progress): Progress => {
    const folder = saved.folder ?? (saved.worktree ? "." : commandFolder(root, started, options.testCommand));
    const progress = { ...saved, folder };
    const testCommand =
      options.testCommand ?? progress.testCommand ?? (progress.worktree ? undefined : detectTestCommand(root, folder));
    if (testCommand?.includes("[REDACTED]")) {
      throw new AgentpackError(
        "usage",
        "The test command held a secret, so it was not stored.",
        "Give --test-command again.",
      );
    }
    if (progress.next !== "worktree") return { ...progress, testCommand };
    // A plan that went without tests only for want of a command gets them now.
    return { ...progress, testCommand, byReview: !testCommand || (progress.byReview && Boolean(progress.testCommand)) };
  };
  if (options.task === undefined) return { root, progress: withCommand(beginAt(FIRST[options.mode])) };

  const pack = project.pack.with({ task: options.task });
  const { passport } = await pack.passport();
  if (passport.status === "completed" || passport.status === "abandoned") {
    const message = `Task ${passport.id} ("${oneLine(passport.title, 80)}") is ${passport.status}.`;
    throw new AgentpackError("task-closed", message, 'Start a new run: agentpack-pipeline "<request>"');
  }
  const progress = withCommand(await nextOf(pack, passport, options.mode));
  return {
    passport,
    progress,
    root: progress.worktree ? await worktreeOf(project, passport, progress.worktree.branch) : root,
  };
}
