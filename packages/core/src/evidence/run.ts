import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { readOutline } from "../ledger/outline.ts";
import { firstAttempt, write } from "../ledger/write.ts";
import { refuseClosed, selectTask } from "../passport/select.ts";
import type { LedgerId } from "../ports/store.ts";
import type { RunRequest, Scan } from "../ports/workspace.ts";
import { commandLine, familyOf, outcomeOf } from "./command.ts";
import type { Family } from "./events.ts";
import { binding, observeAfter, observeBefore } from "./observe.ts";
import { keepOutput } from "./output.ts";
import { type Evidence, evidenceIn, judgeEvidence } from "./records.ts";
import { withOutput } from "./store.ts";
import { summarise } from "./summary.ts";

export type RunOptions = Partial<Pick<RunRequest, "attach" | "signal" | "onOutput">>;

export interface RunResult {
  /** The command's own. */
  exitCode: number;
  /** Why the command did not start. */
  startError?: string;
  event: LedgerEvent;
  evidence: Evidence;
}

/** A command that the table does not know keeps the family that it was last given, or its failure would not count. */
async function familyIn(ctx: Context, ledger: LedgerId, command: string): Promise<Family> {
  const family = familyOf(command);
  if (family !== "other") return family;
  const stored = ctx.redact(command);
  const earlier = evidenceIn((await readOutline(ctx, ledger)).events);
  return earlier.findLast((run) => run.command === stored && run.dir === ctx.workspace.dir)?.family ?? "other";
}

async function resultOf(ctx: Context, event: LedgerEvent, scan?: Scan): Promise<RunResult> {
  const [evidence] = (await judgeEvidence(ctx, evidenceIn([event]), scan ? Promise.resolve(scan) : undefined)) as [
    Evidence,
  ];
  return { exitCode: evidence.exitCode ?? 1, event, evidence };
}

export async function run(ctx: Context, input: Input<"run">, options: RunOptions = {}): Promise<RunResult> {
  const task = await selectTask(ctx);
  const operation = { name: "run", ledger: task?.passport.id ?? null, key: input.key };
  const first = await firstAttempt(ctx, operation);
  if (first) {
    const message = `This key already ran as ${first.id}, so the command was not run again.`;
    ctx.warn({ code: "repeated-key", message, hint: "Use a new key to run it again." });
    return resultOf(ctx, first);
  }
  if (task) refuseClosed(task);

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

  // A program that never started has checked nothing, and must not stand as a failed check.
  const outcome = exit.startError || exit.exitCode === 127 ? "unknown" : outcomeOf(command, exit);
  const { text } = output.finish();
  const fields = {
    kind: "command",
    command,
    dir: ctx.workspace.dir,
    exitCode: exit.exitCode,
    signal: exit.signal ?? undefined,
    durationMs,
    family: input.family ?? (await familyIn(ctx, operation.ledger, command)),
    outcome,
    origin: "run" as const,
    summary: exit.startError ?? summarise(text, outcome !== "passed"),
    ...(await binding(before, after)),
  };
  try {
    const record = (key: string | undefined) =>
      write(ctx, { ...operation, key }, (writer) =>
        writer.add(operation.ledger, withOutput(writer, operation.ledger, text, fields), writer.id),
      );
    let event = await record(input.key);
    // Another run took this key meanwhile. Its result must not stand in for a different one.
    if (event.exitCode !== exit.exitCode || event.outcome !== outcome) event = await record(undefined);
    return { ...(await resultOf(ctx, event, after?.scan)), ...(exit.startError && { startError: exit.startError }) };
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    const message = `The command exited with ${exit.exitCode}, but that was not recorded. ${error.message}`;
    throw new AgentpackError(error.code, message, error.hint, { cause: error });
  }
}
