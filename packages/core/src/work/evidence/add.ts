import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { write } from "../../ledger/write.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { Recorded } from "../records/write.ts";
import { openFile } from "../sources/open-file.ts";
import { refuseClosed, selectTask } from "../tasks/select.ts";
import { assess } from "./assess.ts";
import { keepOutput } from "./output.ts";
import { addChecks } from "./store.ts";

async function readOutput(ctx: Context, { content, path }: Input<"addEvidence">): Promise<string> {
  if ((content === undefined) === (path === undefined)) {
    const hint = "Pass one of them: `agentpack evidence add --file test.log`, or `--content -` for stdin.";
    throw new AgentpackError("invalid-input", "Evidence needs either content or a file, and not both.", hint);
  }
  const output = keepOutput(ctx.redact);
  const chunks =
    path === undefined
      ? [new TextEncoder().encode(content)]
      : await openFile(ctx, await ctx.workspace.files.resolve(path));
  for await (const chunk of chunks) output.write(chunk, "stdout");
  return output.finish().text;
}

export async function addEvidence(ctx: Context, input: Input<"addEvidence">): Promise<Recorded> {
  const task = await selectTask(ctx);
  if (task) refuseClosed(task);
  const ledger = task?.passport.id ?? null;
  const output = await readOutput(ctx, input);
  const { command, exitCode, family, kind, key } = input;
  const { checks } = await assess(ctx, {
    command,
    output,
    exitCode,
    family,
    interrupted: exitCode === 130 || exitCode === 143,
  });
  const reported = checks.map((check) => ({ kind, command, exitCode, origin: "reported" as const, ...check }));
  const event = await write(ctx, { name: "evidence", ledger, key }, async (writer) => {
    return (await addChecks(ctx, writer, ledger, output, reported))[0] as LedgerEvent;
  });
  return { event };
}
