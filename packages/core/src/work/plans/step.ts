import { AgentpackError } from "../../base/error.ts";
import { plural } from "../../base/text/list.ts";
import type { Context } from "../../ledger/context.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { write } from "../../ledger/write.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { PlanResult } from "../../model/plan.ts";
import { refuseClosed, requireTask } from "../tasks/select.ts";
import { planResult, requireBoard } from "./show.ts";
import { measureDrift } from "./staleness.ts";

const SEE_STEPS = "See the steps with `agentpack plan show`.";

export async function updateStep(
  ctx: Context,
  { key, step, status, assign }: Input<"updateStep">,
): Promise<PlanResult> {
  const { passport } = await requireTask(ctx);
  const { id } = passport;
  if (!status && !assign) {
    const hint = `Give a status or a role, such as \`agentpack plan step ${step} --status completed\`.`;
    throw new AgentpackError("invalid-input", `Nothing says what changes about step ${step}.`, hint);
  }
  const seen = await requireBoard(ctx, id);
  // Once work begins the files are meant to change, so this is the last moment to tell whether they already had.
  const drift = !seen.begun && status && status !== "pending" ? await measureDrift(ctx, seen.event) : null;

  await write(ctx, { name: "plan-step", ledger: id, key }, async (writer) => {
    refuseClosed(await writer.load(taskProjection(id)));
    const { event, steps, begun } = await requireBoard(ctx, id);
    if (event.id !== seen.event.id) {
      throw new AgentpackError(
        "invalid-input",
        `The plan was replaced just now, so step ${step} is as it was.`,
        SEE_STEPS,
      );
    }
    if (step > steps.length) {
      const message = `There is no step ${step}: the plan has ${plural(steps.length, "step")}.`;
      throw new AgentpackError("invalid-input", message, SEE_STEPS);
    }
    const change = { target: event.id, step, status, assign: assign === "none" ? null : assign };
    // If another process began first, what was measured may be its work.
    return writer.add(id, { type: "plan-step", ...change, ...(begun ? null : drift) }, writer.id);
  });
  return planResult(ctx, passport);
}
