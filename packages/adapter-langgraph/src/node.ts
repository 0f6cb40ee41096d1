import { AgentpackError, type Input, oneLine, type Pack, type Passport, type Role } from "@agentpack/core";
import {
  isGraphBubbleUp,
  isGraphInterrupt,
  isInvalidResume,
  isParentCommand,
  type LangGraphRunnableConfig,
} from "@langchain/langgraph";
import { keyedPack, keyOf } from "./keyed-pack.ts";
import { mergeUpdate } from "./merge-update.ts";
import { openPack, type PackSource } from "./pack-source.ts";
import { baseline, joinCompany, judgeEdits } from "./scope.ts";
import type { ScopeFinding } from "./state.ts";
import { type Visit, visitOf } from "./visit.ts";
import { setWaiting, stopWaiting, waitingLines } from "./waiting.ts";

/** The pack, role and resume of a wrapped node. */
export interface PassportNodeOptions<State, Result = unknown> {
  pack: PackSource<State>;
  /** Labels the node's records, keeps that role's lane, and says whether the node may edit files. */
  role?: Role;
  /** The budget, preset or query of the node's resume. By default, the pack's `defaultBudget`. */
  resume?: Input<"resume"> | ((state: State) => Input<"resume">);
  /** For the checkpoint and the lane. By default, `After <node>`. */
  summary?: (result: Result, state: State) => string;
}

/** What a passport node gets beside its state. */
export interface NodeContext {
  /** On the task and in the role. What is written through it is written once, however often the node is rerun. */
  pack: Pack;
  passport: Passport;
  /** Markdown, made for this attempt. */
  resume: string;
  config: LangGraphRunnableConfig;
}

function requireVisit(config: LangGraphRunnableConfig): Visit {
  const visit = visitOf(config);
  if (visit) return visit;
  const hint = "Add it to a StateGraph whose state is `Annotation.Root({ ...PassportState.spec, … })`.";
  throw new AgentpackError("usage", "A passport node ran in a graph without the passport's state.", hint);
}

/** A node may close its task, which then takes only runs and notes. */
function unlessClosed(error: unknown): void {
  if (!(error instanceof AgentpackError) || error.code !== "task-closed") throw error;
}

const describe = (error: unknown): string =>
  oneLine(error instanceof Error ? `${error.name}: ${error.message}` : String(error), 2000);

/**
 * Makes a graph node that works on the task: it starts from a fresh resume, has its edits checked against role and
 * write scope, and ends in a checkpoint. An error that it throws is recorded, and an interrupt blocks the task.
 */
export function passportNode<State, Result>(
  options: PassportNodeOptions<State, Result>,
  body: (state: State, context: NodeContext) => Result | Promise<Result>,
): (state: State, config: LangGraphRunnableConfig) => Promise<Result> {
  const { role } = options;
  // Kept after a failure, so that a retry still answers for the edits of the attempt before it.
  const baselines = new Map<string, string>();

  return async (state, config) => {
    const visit = requireVisit(config);
    const opened = await openPack(options.pack, () => state, config, visit.taskId);
    const task = (await opened.passport()).passport.id;
    const pack = opened.with({ task, ...(role && { role }) });
    const key = (...parts: unknown[]) => keyOf(visit.id, ...parts);
    const note = (text: string) => pack.note({ text, key: key(text) });

    const asked = await stopWaiting(pack, task, visit, config.configurable?.__pregel_resume_map);
    if (role) await pack.setRole({ role, status: "active", key: key("begin") });
    const from = baselines.get(visit.id) ?? (await baseline(pack, task, visit.node));
    baselines.set(visit.id, from);
    const company = joinCompany(task, role);

    const resume = async () =>
      (await pack.resume(typeof options.resume === "function" ? options.resume(state) : options.resume)).markdown;

    async function checkScope() {
      const verdict = await judgeEdits(pack, from, company.besideEditor);
      for (const { message } of verdict.findings) await note(`Node ${visit.node}: ${message}`);
      return verdict;
    }

    async function finish(summary: string): Promise<ScopeFinding[]> {
      await setWaiting(pack, task, visit, []);
      const { blocked, findings } = await checkScope();
      if (blocked) {
        const message = `Node ${visit.node}: ${findings.map((finding) => finding.message).join(" ")}`;
        const hint = `Undo those edits, which \`agentpack diff ${from}\` shows, or change the role or the write scope.`;
        throw new AgentpackError("out-of-scope", message, hint);
      }
      await pack.checkpoint({ summary, key: key("end") }).catch(unlessClosed);
      // Last, so that a lane which reads as done has its checkpoint.
      if (role) await pack.setRole({ role, status: "done", summary, key: key("end") }).catch(unlessClosed);
      baselines.delete(visit.id);
      return findings.map((finding) => ({ node: visit.node, ...finding }));
    }

    async function stopShort(error: unknown): Promise<void> {
      if (isGraphInterrupt(error)) await setWaiting(pack, task, visit, waitingLines(visit, error.interrupts));
      else if (isInvalidResume(error)) await setWaiting(pack, task, visit, asked);
      else if (!isGraphBubbleUp(error as Error) && !config.signal?.aborted)
        await note(`Node ${visit.node} failed. ${describe(error)}`);
      const { blocked } = await checkScope();
      // What a person edits while the graph waits for them is not the node's doing.
      if (isGraphInterrupt(error) && !blocked) baselines.delete(visit.id);
    }

    try {
      const context = {
        pack: keyedPack(pack, visit),
        passport: (await pack.passport()).passport,
        resume: await resume(),
        config,
      };
      // `Send` can hand a node any value.
      const isRecord = typeof state === "object" && state !== null && Object.getPrototypeOf(state) === Object.prototype;
      let result: Result;
      try {
        result = await body(isRecord ? { ...state, taskId: task, resume: context.resume } : state, context);
      } catch (error) {
        if (isParentCommand(error)) await finish(`After ${visit.node}`);
        // The graph must see the node's own error, even where the pack cannot be written.
        else await stopShort(error).catch((cause) => process.emitWarning(describe(cause), "AgentpackWarning"));
        throw error;
      }
      const scopeFindings = await finish(options.summary?.(result, state).trim() || `After ${visit.node}`);
      return mergeUpdate(result, { taskId: task, resume: await resume(), scopeFindings }) as Result;
    } finally {
      company.leave();
    }
  };
}
