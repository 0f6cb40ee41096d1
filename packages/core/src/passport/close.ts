import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import { firstAttempt, write } from "../ledger/write.ts";
import { type PassportResult, passportResult } from "./result.ts";
import type { Verification } from "./schema.ts";
import { requireTask } from "./select.ts";
import { taskProjection } from "./task-view.ts";
import { route } from "./transitions.ts";
import { type Proof, proofOf } from "./verification.ts";

function verdict(ctx: Context, { evidence, gap, docsOnly }: Proof, accept: string | undefined): Verification {
  if (accept) return { status: "accepted", evidence, summary: accept };
  if (!gap) return { status: "passed", evidence, summary: "" };
  if (ctx.config.gateMode !== "block" || docsOnly) return { status: "unknown", evidence: [], summary: gap };
  const hint = "Run the check with `agentpack run -- <command>`, or close with `agentpack task close --accept <note>`.";
  throw new AgentpackError("unverified", `The task cannot be closed: ${gap}.`, hint);
}

/** Closing clears the pointer, so a retry has to look for the task that its key closed. */
async function closedBy(ctx: Context, key: string): Promise<string | undefined> {
  for (const ledger of await ctx.store.tasks()) {
    if (await firstAttempt(ctx, { name: "task-close", ledger, key })) return ledger;
  }
  return undefined;
}

export async function closeTask(ctx: Context, { accept, key }: Input<"closeTask">): Promise<PassportResult> {
  const retried = key !== undefined && ctx.task === undefined ? await closedBy(ctx, key) : undefined;
  const id = retried ?? (await requireTask(ctx)).passport.id;
  const proof = await proofOf(ctx, id);
  const { head } = await ctx.workspace.repository.head();
  await write(ctx, { name: "task-close", ledger: id, key }, async (writer) => {
    const { passport, stage, holder } = await writer.load(taskProjection(id));
    route("close", passport);
    const verification = verdict(ctx, proof, accept);
    writer.point(holder ?? ctx.store.worktree, null);
    return writer.add(id, { type: "task-moved", from: stage, to: "completed", verification, head }, writer.id);
  });
  return passportResult(ctx, id);
}
