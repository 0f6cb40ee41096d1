import { AgentpackError, oneLine } from "@agentpack/core";
import { initPack, packLock } from "@agentpack/store-fs";
import { chooseAgent } from "./agents.ts";
import { ask } from "./ask.ts";
import { closeTask } from "./close.ts";
import { dryRun, requireCommit } from "./dry-run.ts";
import type { PipelineEvent, Result } from "./events.ts";
import { writeExports } from "./exports.ts";
import type { RunOptions } from "./options.ts";
import { readProgress, saveProgress } from "./progress.ts";
import { openProject, type Project } from "./project.ts";
import { redactorOf } from "./redacted.ts";
import { openSession } from "./session.ts";
import { some } from "./stages/stage.ts";
import { findStart, type Start } from "./start.ts";

const MAX_TITLE = 72;
export const FINISHED: Result["outcome"][] = ["passed", "accepted", "unverified"];

async function checkSetUp(project: Project, options: RunOptions, { progress }: Start): Promise<void> {
  if (progress.next !== "quick") chooseAgent(options, "planning");
  if (options.mode !== "plan") chooseAgent(options, "building");
  if (options.mode === "plan" || progress.worktree) return;
  if (progress.next !== "quick") await requireCommit(project);
  const { changes } = await project.workspace.repository.state();
  if (!changes?.length || progress.next === "worktree") return;
  const message = `You have uncommitted changes to ${some(changes.map(({ path }) => path))}.`;
  const hint = "A quick fix saves them in a checkpoint first. A worktree starts from HEAD, without them.";
  options.onEvent({ type: "warning", code: "uncommitted-changes", message, hint });
}

/** A new task begins parked, so that the user's own stays current. */
async function taskOf({ pack }: Project, { request, onEvent }: RunOptions, { passport }: Start): Promise<string> {
  const title = oneLine(request?.trim().split("\n")[0] ?? "", MAX_TITLE);
  const task =
    passport ?? (await pack.startTask({ title, objective: request, parked: true, tags: ["pipeline"] })).passport;
  onEvent({ type: "task", task: task.id, title: task.title });
  return task.id;
}

/** Keeps a second run off the task while this one lives. */
function alone(project: Project, task: string, work: () => Promise<Result>): Promise<Result> {
  const busy = (holder: string) =>
    new AgentpackError("locked", `Task ${task} is already being run by ${holder}.`, "Wait for it, or stop it.");
  return packLock(project.place.packDir, `pipeline/${task}`).hold({ waitMs: 0, busy }, work);
}

async function runTask(task: string, options: RunOptions, start: Start, redact: (text: string) => string) {
  const session = await openSession(options, task, start.root, redact);
  const onward = `Go on with \`agentpack-pipeline --task ${task}\`.`;
  try {
    const { pack } = session.project();
    if (start.passport && options.request) await pack.updateTask({ constraints: [options.request] });
    await saveProgress(pack, start.progress);
    const last = await (await import("./graph.ts")).runGraph(session, start.progress);
    const project = session.project();
    const finished = FINISHED.includes(last.outcome);
    const ended = finished ? await closeTask(project.pack, last, options.onEvent) : last;
    const { branch } = await project.workspace.repository.head();
    const { worktree } = (await readProgress(project.pack)) ?? {};
    const where = worktree && branch ? { worktree: project.workspace.root, branch } : {};
    const result = {
      ...ended,
      message: redact(finished ? ended.message : `${ended.message} ${onward}`),
      task,
      ...where,
    };
    await writeExports(project, task, result);
    return result;
  } catch (error) {
    const cause = redact(error instanceof Error ? error.message : "It was interrupted.");
    // The run's own failure is the one to report.
    await writeExports(session.project(), task, `Stopped. ${cause} ${onward}`).catch(() => {});
    if (!(error instanceof AgentpackError)) throw options.signal.reason ?? error;
    throw new AgentpackError(error.code, cause, `${redact(error.hint)} Nothing is lost. ${onward}`, { cause: error });
  } finally {
    await session.end();
  }
}

/** One run, from a request or a task to its result. It emits the result too. */
export async function runPipeline(given: RunOptions): Promise<Result> {
  const project = await openProject(given.cwd);
  const redact = await redactorOf(project);
  const options = { ...given, onEvent: (event: PipelineEvent) => given.onEvent(redact(event)) };
  // The pack is listed in .git/info/exclude, which changes none of the project's files.
  const ensurePack = () =>
    project.store.config().catch((error: unknown) => {
      if (!(error instanceof AgentpackError) || error.code !== "no-pack") throw error;
      return initPack(project.place, { gitignore: "local" });
    });

  async function run(): Promise<Result> {
    if (options.mode === "ask") {
      chooseAgent(options, "planning");
      await ensurePack();
      return ask(project, options, redact);
    }
    const start = await findStart(project, options);
    if (options.mode === "dry-run") return dryRun(project, options, start);
    await checkSetUp(project, options, start);
    await ensurePack();
    const task = await taskOf(project, options, start);
    return alone(project, task, () => runTask(task, options, start, redact));
  }

  const result = redact(await run());
  given.onEvent({ type: "result", ...result });
  return result;
}
