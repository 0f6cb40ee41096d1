import { AgentpackError, type Finding } from "../../base/error.ts";
import { redactFields } from "../../base/redaction/fields.ts";
import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import { firstAttempt, write } from "../../ledger/write.ts";
import { checkKey } from "../../model/checks.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import type { RunRequest, Scan } from "../../model/ports/workspace.ts";
import { type Assessment, assess, type Finished } from "../evidence/assess.ts";
import { commandLine } from "../evidence/command.ts";
import { keepOutput } from "../evidence/output.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "../evidence/records.ts";
import { addChecks } from "../evidence/store.ts";
import { isOpen, selectTask } from "../tasks/select.ts";
import { follow } from "../tasks/whereabouts.ts";
import { newlyBought } from "../verdict/bought.ts";
import { observeAfter, observeBefore } from "./observe.ts";
import { settle } from "./settle.ts";

/** How to stop a command, and where its output goes. */
export type RunOptions = Partial<Pick<RunRequest, "attach" | "signal" | "onOutput">>;

/** How a command ended, and the evidence recorded for it. */
export interface RunResult {
  /** The command's own. */
  exitCode: number;
  /** Why the command did not start. */
  startError?: string;
  /** Of the line's first check. */
  event: LedgerEvent;
  evidence: Evidence;
  /** Of all its checks. A repeated key gives only the first. */
  checks: Evidence[];
  /** What this run gained other than by a fix, such as by a test that is gone. */
  findings: Finding[];
}

/** A command that the tables do not know keeps the family that it was last given, or its failure would not count. */
async function assessRun(ctx: Context, ledger: LedgerId, finished: Finished): Promise<Assessment> {
  const assessment = await assess(ctx, finished);
  const [only] = assessment.checks;
  if (finished.family || only?.family !== "other") return assessment;
  const key = checkKey(redactFields({ ...only, family: undefined }, ctx.redact));
  const earlier = evidenceIn((await readOutline(ctx, ledger)).events);
  const family = earlier.findLast((run) => checkKey({ ...run, family: undefined }) === key)?.family;
  return family && family !== "other" ? assess(ctx, { ...finished, family }) : assessment;
}

async function resultOf(ctx: Context, events: LedgerEvent[], scan?: Scan): Promise<RunResult> {
  const checks = await judgeEvidence(ctx, evidenceIn(events), scan ? Promise.resolve(scan) : undefined);
  const [event, evidence] = [events[0] as LedgerEvent, checks[0] as Evidence];
  return { exitCode: evidence.exitCode ?? 1, event, evidence, checks, findings: newlyBought(evidenceIn(events)) };
}

export async function run(ctx: Context, input: Input<"run">, options: RunOptions = {}): Promise<RunResult> {
  const task = await selectTask(ctx);
  const operation = { name: "run", ledger: task?.passport.id ?? null, key: input.key };
  const first = await firstAttempt(ctx, operation);
  if (first) {
    const message = `This key already ran as ${first.id}, so the command was not run again.`;
    ctx.warn({ code: "repeated-key", message, hint: "Use a new key to run it again." });
    return resultOf(ctx, [first]);
  }
  if (task && isOpen(task)) await follow(ctx, task);

  const command = commandLine(input.command, ctx.redact);
  const before = await observeBefore(ctx, operation.ledger, command);
  const output = keepOutput(ctx.redact);
  const started = ctx.now().getTime();
  const exit = await ctx.workspace.runner.run({
    ...options,
    command: input.command,
    onOutput(chunk, stream) {
      output.write(chunk, stream);
      options.onOutput?.(chunk, stream);
    },
  });
  const durationMs = ctx.now().getTime() - started;
  const after = await observeAfter(ctx, operation.ledger, command, before);

  ctx.learnSecrets();
  const { text } = output.finish();
  const { exitCode, signal, startError } = exit;
  const finished = { command, output: text, exitCode, startError, interrupted: signal !== null, family: input.family };
  const assessed = await assessRun(ctx, operation.ledger, finished);
  const checks = await settle(ctx, operation.ledger, assessed, { command, output: text, before, after });
  const shared = {
    kind: "command",
    command,
    exitCode,
    signal: signal ?? undefined,
    durationMs,
    origin: "run" as const,
  };
  const drafts = checks.map((check) => ({
    ...shared,
    ...check,
  }));
  try {
    let events: LedgerEvent[] = [];
    const record = (key: string | undefined) =>
      write(ctx, { ...operation, key }, async (writer) => {
        events = await addChecks(ctx, writer, operation.ledger, text, drafts);
        return events[0] as LedgerEvent;
      });
    const event = await record(input.key);
    // Another run took this key meanwhile. Its result must not stand in for a different one.
    if (event.exitCode !== exitCode || event.outcome !== drafts[0]?.outcome) await record(undefined);
    return {
      ...(await resultOf(ctx, events.length > 0 ? events : [event], after?.scan)),
      ...(startError && { startError }),
    };
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    const message = `The command exited with ${exit.exitCode}, but that was not recorded. ${error.message}`;
    throw new AgentpackError(error.code, message, error.hint, { cause: error });
  }
}
