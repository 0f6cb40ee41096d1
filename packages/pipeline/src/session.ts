import { oneLine, type Pack, type Passport } from "@agentpack/core";
import { agentsOf, chooseAgent } from "./agents.ts";
import type { Result, StageName } from "./events.ts";
import { writeExports } from "./exports.ts";
import { holder } from "./hold.ts";
import type { RunOptions } from "./options.ts";
import { type Progress, saveProgress } from "./progress.ts";
import { openProject, type Project } from "./project.ts";
import { stages } from "./stages/index.ts";
import type { Tools } from "./stages/stage.ts";

const MAX_SUMMARY = 1200;

export interface Update {
  progress: Progress;
  summary: string;
  result?: Result;
  failed?: boolean;
}

/** One run on one task: what happens around each stage, whatever engine orders them. */
export interface Session {
  options: RunOptions;
  task: string;
  /** Where the next stage runs. */
  project(): Project;
  around(name: StageName, progress: Progress, node: () => Promise<Update>): Promise<Update>;
  runStage(
    name: StageName,
    progress: Progress,
    context: { pack: Pack; passport: Passport; resume: string },
  ): Promise<Update>;
  /** Gives the user's worktree back the task that it had. */
  end(): Promise<void>;
}

const unused: Tools["agent"] = () => Promise.reject(new Error("This stage starts no agent."));

export async function openSession(
  options: RunOptions,
  task: string,
  root: string,
  redact: (text: string) => string,
): Promise<Session> {
  const { onEvent: emit } = options;
  const open = (dir: string, folder?: string) =>
    openProject(dir, { task, onWarning: (finding) => emit({ type: "warning", ...finding }) }, folder);
  let project = await open(root);
  let permitted = false;
  const hold = holder(task, emit);

  return {
    options,
    task,
    project: () => project,
    end: hold.release,

    async around(name, progress, node) {
      const stage = stages[name];
      options.signal.throwIfAborted();
      if (stage.writes && !permitted) {
        permitted = (await options.mayWrite?.(stage.writes)) ?? true;
        options.signal.throwIfAborted();
        const summary = "No file was changed, since that was not permitted.";
        if (!permitted) return { progress, summary, result: { outcome: "declined", message: summary } };
      }
      if (name === "quick" || progress.worktree) await hold.take(project);
      const started = Date.now();
      const end = (ok: boolean, summary: string) =>
        emit({ type: "stage-end", stage: name, ok, summary, durationMs: Date.now() - started });
      const agent = stage.agent && chooseAgent(options, stage.agent);
      emit({ type: "stage-start", stage: name, ...(stage.inLoop && { round: progress.round }), ...agent });
      const { failed, ...update } = await node().catch((error: unknown) => {
        end(false, options.signal.aborted ? "Interrupted." : "It failed.");
        throw error;
      });
      end(!failed, update.summary);
      if (name === "worktree") project = await open((await project.pack.passport()).passport.worktree);
      if (!update.result) await writeExports(project, task, `Running. Next: ${update.progress.next}.`);
      return update;
    },

    async runStage(name, before, { pack, passport, resume }) {
      const { agent: kind, role, run } = stages[name];
      const { workspace } = project;
      const wayBack = async () => {
        const { from } = await pack.diff();
        return `\`agentpack restore ${from} --task ${task} --write\` in ${workspace.root}`;
      };
      const agent = kind
        ? agentsOf({ options, stage: name, kind, workspace, resume, redact, task, role, wayBack })
        : unused;
      const step = await run(before, { pack, workspace, passport, options, agent, open, emit });
      const progress = { ...before, ...step.progress };
      await saveProgress(pack, progress);
      const { result, failed } = step;
      if (!result || result.outcome === "planned" || result.outcome === "blocked") {
        await pack.updateTask({ nextActions: [`Pipeline stage ${progress.next}: agentpack-pipeline --task ${task}`] });
      }
      return { progress, summary: oneLine(step.summary, MAX_SUMMARY), result, failed };
    },
  };
}
