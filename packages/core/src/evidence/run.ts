import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { firstAttempt, write } from "../ledger/write.ts";
import { refuseClosed, selectTask } from "../passport/select.ts";
import type { RunRequest, Scan } from "../ports/workspace.ts";
import { commandLine, familyOf, outcomeOf } from "./command.ts";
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

/** A worktree that cannot be scanned must not keep the command from running. Its evidence is then of unknown freshness. */
async function tryScan(ctx: Context): Promise<Scan | null> {
  try {
    const scan = await ctx.workspace.files.scan();
    await scan.save();
    return scan;
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    ctx.warn({
      code: "no-fingerprint",
      message: `This run cannot be bound to the files. ${error.message}`,
      hint: error.hint,
    });
    return null;
  }
}

/** Binds a run to the content after it. Files that it only added, such as reports, do not count against it. */
async function bind(before: Scan | null, after: Scan | null) {
  if (!before || !after) return {};
  const changes = before.fingerprint === after.fingerprint ? [] : await after.changedSince(before.fingerprint);
  if (!changes) return {};
  const during = changes.filter(({ change }) => change !== "added").map(({ path }) => path);
  return {
    fingerprintBefore: before.fingerprint,
    fingerprint: after.fingerprint,
    changedDuring: during.length > 0 ? during : undefined,
  };
}

async function resultOf(ctx: Context, event: LedgerEvent, scan: Scan | null): Promise<RunResult> {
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
    return resultOf(ctx, first, null);
  }
  if (task) refuseClosed(task);

  const before = await tryScan(ctx);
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
  const after = await tryScan(ctx);

  const command = commandLine(input.command);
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
    family: input.family ?? familyOf(command),
    outcome,
    origin: "run" as const,
    summary: exit.startError ?? summarise(text, outcome !== "passed"),
    ...(await bind(before, after)),
  };
  try {
    const event = await write(ctx, operation, (writer) =>
      writer.add(operation.ledger, withOutput(writer, operation.ledger, text, fields), writer.id),
    );
    return { ...(await resultOf(ctx, event, after)), ...(exit.startError && { startError: exit.startError }) };
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    const message = `The command exited with ${exit.exitCode}, but that was not recorded. ${error.message}`;
    throw new AgentpackError(error.code, message, error.hint, { cause: error });
  }
}
