import { AgentpackError, type Finding } from "../../base/error.ts";
import { decodeText } from "../../base/text/decode.ts";
import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import { taskProjection } from "../../ledger/views/task.ts";
import { firstAttempt, write } from "../../ledger/write.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { PlanResult } from "../../model/plan.ts";
import { openFile } from "../sources/open-file.ts";
import { refuseClosed, requireTask } from "../tasks/select.ts";
import { checkPlan } from "./read/check.ts";
import type { Reading } from "./read/reading.ts";
import { MAX_SOURCE_BYTES, readPlan, sourceTooLarge } from "./read/source.ts";
import { planResult } from "./show.ts";
import { objectiveHash, takeBaseline } from "./staleness.ts";

async function readText(ctx: Context, path: string): Promise<string> {
  const bytes = new Uint8Array(MAX_SOURCE_BYTES);
  let size = 0;
  for await (const chunk of await openFile(ctx, path)) {
    if (size + chunk.length > bytes.length) throw sourceTooLarge(oneLine(path, 200));
    bytes.set(chunk, size);
    size += chunk.length;
  }
  return decodeText(bytes.subarray(0, size), oneLine(path, 200));
}

async function readInput(ctx: Context, { plan, source, path }: Input<"setPlan">): Promise<Reading> {
  if (path === undefined && plan !== undefined) return readPlan(plan, source);
  if (path === undefined || plan) {
    const hint = 'A plan can be as short as {"goal": "…", "steps": ["…"]}.';
    throw new AgentpackError("invalid-input", 'Give either "plan" or the "path" of a file that holds it.', hint);
  }
  const file = await ctx.workspace.files.resolve(path);
  return readPlan(await readText(ctx, file), file);
}

function unplacedText(ctx: Context, { unplaced }: Reading): Finding[] {
  if (unplaced.length === 0) return [];
  const message = ctx.redact(`Some text fits no part of the plan, and is kept in its notes: ${listSome(unplaced, 8)}.`);
  const hint = "If it holds steps or files, move it under that heading or field and set the plan again.";
  return [{ code: "unplaced-plan-text", message, hint }];
}

export async function setPlan(ctx: Context, input: Input<"setPlan">): Promise<PlanResult> {
  const { passport } = await requireTask(ctx);
  const { id } = passport;
  const operation = { name: "plan-set", ledger: id, key: input.key };
  // By the time of a retry the plan's file may be gone.
  if (await firstAttempt(ctx, operation)) return planResult(ctx, passport);

  const reading = await readInput(ctx, input);
  const content = await checkPlan(ctx, reading, passport.objective);
  const baseline = await takeBaseline(ctx, content.files);
  const objective = { hash: await objectiveHash(passport.objective) };
  await write(ctx, operation, async (writer) => {
    refuseClosed(await writer.load(taskProjection(id)));
    return writer.add(id, { type: "plan-set", ...content, objective, ...baseline }, writer.id);
  });
  const { plan, findings } = await planResult(ctx, passport);
  return { plan, findings: [...findings, ...unplacedText(ctx, reading)] };
}
