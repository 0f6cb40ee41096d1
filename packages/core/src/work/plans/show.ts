import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import { type Board, boardOf } from "../../model/folds/plan.ts";
import type { Passport } from "../../model/passport.ts";
import type { PlanResult } from "../../model/plan.ts";
import { requireTask } from "../tasks/select.ts";
import { stalePlan } from "./staleness.ts";

export async function requireBoard(ctx: Context, task: string): Promise<Board> {
  const board = boardOf((await readOutline(ctx, task)).events);
  if (board) return board;
  const hint = "Store one with `agentpack plan set --file <json or markdown>`.";
  throw new AgentpackError("no-plan", `Task ${task} has no plan.`, hint);
}

export async function planResult(ctx: Context, { id: task, objective }: Passport): Promise<PlanResult> {
  const board = await requireBoard(ctx, task);
  const findings = await stalePlan(ctx, board, objective);
  const { id, ts, goal, assumptions = [], files = [], risks = [], validation = [], notes = [] } = board.event;
  const content = { goal, assumptions, files, steps: board.steps, risks, validation, notes };
  return { plan: { id, task, createdAt: ts, ...content, stale: findings.length > 0 }, findings };
}

export const showPlan = async (ctx: Context): Promise<PlanResult> => planResult(ctx, (await requireTask(ctx)).passport);
