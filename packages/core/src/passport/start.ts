import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import { derivedId, randomId } from "../ledger/ids.ts";
import { write } from "../ledger/write.ts";
import { resolvePaths } from "../records/write.ts";
import { oneLine } from "../text/safe.ts";
import { type PassportResult, passportResult } from "./result.ts";
import { currentTask } from "./select.ts";
import { taskId } from "./task-id.ts";
import { isInProgress } from "./transitions.ts";

const RANDOM_LENGTH = 8;

/** A keyed start gives the same task again, also on a later day. */
async function newTaskId(ctx: Context, title: string, key: string | undefined): Promise<string> {
  const random = (key === undefined ? randomId(ctx) : await derivedId("task", key)).slice(0, RANDOM_LENGTH);
  const earlier = key === undefined ? undefined : (await ctx.store.tasks()).find((id) => id.endsWith(`_${random}`));
  return earlier ?? taskId(ctx.now(), ctx.redact(title), random);
}

async function refuseSecondTask(ctx: Context): Promise<void> {
  const current = (await currentTask(ctx))?.passport;
  if (!current || !isInProgress(current.status)) return;
  throw new AgentpackError(
    "task-in-progress",
    `This worktree already has a task that is ${current.status}: "${oneLine(current.title, 80)}" (${current.id}).`,
    "Keep using it (`agentpack task update`), close it (`agentpack task close`), or start this one in a separate worktree.",
  );
}

export async function startTask(ctx: Context, { key, ...input }: Input<"startTask">): Promise<PassportResult> {
  const id = await newTaskId(ctx, input.title, key);
  const writeScope = await resolvePaths(ctx, input.writeScope);
  const { branch, head } = await ctx.workspace.repository.head();
  await write(ctx, { name: "task-start", ledger: id, key }, async (writer) => {
    await refuseSecondTask(ctx);
    const objective = input.objective ?? input.title;
    const event = await writer.add(
      id,
      { type: "task-created", ...input, objective, writeScope, branch, baseHead: head },
      writer.id,
    );
    await writer.add(id, { type: "task-held", branch, head });
    writer.point(ctx.store.worktree, id);
    return event;
  });
  return passportResult(ctx, id);
}
