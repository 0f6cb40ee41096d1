import { AgentpackError, type Finding } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { Task } from "../../model/folds/task.ts";
import type { Input } from "../../model/inputs/all.ts";
import { mayEdit, type Passport } from "../../model/passport.ts";
import { outOfScope, readOnlyRole } from "../findings/edits.ts";
import { selectTask } from "../tasks/select.ts";
import { isAway, whereabouts } from "../tasks/whereabouts.ts";

/** Whether the current task allows a change. */
export interface GateResult {
  /** True when there is no finding. */
  ok: boolean;
  /** True when there is one, and `gateMode` is `block`. */
  blocked: boolean;
  findings: Finding[];
}

const WAY_ON: Partial<Record<Passport["status"], string>> = {
  blocked: "Run `agentpack task unblock` first.",
  parked: "Take it up with `agentpack task switch <id>` first.",
  verifying: "An edit would void its checks. Reopen it with `agentpack task verify --status failed` first.",
};

function statusFindings({ status }: Passport, committing: boolean): Finding[] {
  // Committing what is being verified changes no file.
  if (status === "active" || (status === "verifying" && committing)) return [];
  const hint = WAY_ON[status] ?? "Begin new work with `agentpack task start <title>`.";
  return [{ code: "task-not-active", message: `The task is ${status}.`, hint }];
}

/** A path that leaves the worktree is judged, not refused: no scope covers it. */
async function locatePaths(ctx: Context, typed: string[]): Promise<{ inside: string[]; outside: string[] }> {
  const paths = { inside: [] as string[], outside: [] as string[] };
  for (const path of typed) {
    try {
      paths.inside.push(await ctx.workspace.files.resolve(path));
    } catch (error) {
      if (!(error instanceof AgentpackError) || error.code !== "outside-worktree") throw error;
      paths.outside.push(path);
    }
  }
  return paths;
}

/** Judges an edit before it is made. It reads the passport's view, never the ledger's history. */
export const gate = async (ctx: Context, input: Input<"gate">): Promise<GateResult> =>
  gateFor(ctx, ctx.config.gateMode === "off" ? null : await selectTask(ctx), input);

export async function gateFor(
  ctx: Context,
  task: Task | null,
  { files = [], staged }: Input<"gate">,
): Promise<GateResult> {
  const { gateMode } = ctx.config;
  const findings: Finding[] = [];
  const passport = gateMode === "off" ? undefined : task?.passport;
  const readOnly = gateMode !== "off" && ctx.role !== undefined && !mayEdit(ctx.role);
  if (task && passport && staged && files.length === 0 && isAway(await whereabouts(ctx, task))) {
    const message = `The task is on ${oneLine(passport.branch ?? "a detached HEAD", 80)}, so this commit is not gated.`;
    ctx.warn({
      code: "branch-drift",
      message,
      hint: `If it is the task's work, run \`agentpack task switch ${passport.id}\`.`,
    });
  } else if (passport || readOnly) {
    const { inside, outside } = await locatePaths(ctx, files);
    const paths = [...new Set([...inside, ...(staged ? await ctx.workspace.repository.staged() : [])])];
    const nothingStaged = staged && paths.length + outside.length === 0;
    if (ctx.role && readOnly && !nothingStaged) findings.push(readOnlyRole(ctx.role, [...paths, ...outside]));
    if (passport && !nothingStaged) {
      // Another chat's switch parks this one's task, and that must not stop it.
      const parkedByOthers = passport.status === "parked" && ctx.task === undefined;
      if (!parkedByOthers) findings.push(...statusFindings(passport, files.length === 0 && staged === true));
      findings.push(...(await outOfScope(passport, paths, outside)));
    }
  }
  return { ok: findings.length === 0, blocked: findings.length > 0 && gateMode === "block", findings };
}
