import { agentsOf, chooseAgent } from "./agents.ts";
import type { Result } from "./events.ts";
import type { RunOptions } from "./options.ts";
import { readProgress } from "./progress.ts";
import { openProject, type Project } from "./project.ts";

/** A question about a task that has a worktree is about the files there. */
async function subjectOf(project: Project, task: string | undefined): Promise<Project> {
  if (task === undefined) return project;
  const pack = project.pack.with({ task });
  const progress = await readProgress(pack);
  const { worktree } = (await pack.passport()).passport;
  const exists = (await project.store.worktrees()).some(({ path }) => path === worktree);
  return openProject(progress?.worktree && exists ? worktree : project.workspace.root, { task });
}

/** Answers from the resume and the files. It makes no task. */
export async function ask(opened: Project, options: RunOptions, redact: (text: string) => string): Promise<Result> {
  const { pack, workspace } = await subjectOf(opened, options.task);
  const { request = "", budget, onEvent } = options;
  const { markdown: resume } = await pack.resume({ budget, query: request });
  // Git can bring back a clean tree, should the agent write after all.
  const { changes } = await workspace.repository.state();
  const saved =
    changes?.length === 0 ? null : await pack.checkpoint({ summary: "Before a question" }).catch(() => null);
  const wayBack = async () => (saved ? `\`agentpack restore ${saved.checkpoint.id} --write\`` : "`git stash -u`");

  const started = Date.now();
  onEvent({ type: "stage-start", stage: "ask", ...chooseAgent(options, "planning") });
  const agent = agentsOf({
    options,
    stage: "ask",
    kind: "planning",
    role: "scout",
    workspace,
    resume,
    redact,
    wayBack,
  });
  const [end] = await Promise.allSettled([agent("ask", { Question: redact(request) })]);
  const ok = end.status === "fulfilled";
  onEvent({
    type: "stage-end",
    stage: "ask",
    ok,
    summary: ok ? "Answered." : "It failed.",
    durationMs: Date.now() - started,
  });
  if (!ok) throw end.reason;
  return { outcome: "answered", message: end.value };
}
