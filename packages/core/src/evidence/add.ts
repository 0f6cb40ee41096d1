import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import { selectLedger, writeRecord } from "../passport/select.ts";
import type { Recorded } from "../records/write.ts";
import { openFile } from "../sources/open-file.ts";
import { familyOf, outcomeOf } from "./command.ts";
import { keepOutput } from "./output.ts";
import { withOutput } from "./store.ts";
import { summarise } from "./summary.ts";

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
  const ledger = await selectLedger(ctx);
  const output = await readOutput(ctx, input);
  const { command, exitCode, key } = input;
  const outcome = outcomeOf(command ?? "", { exitCode });
  const event = await writeRecord(ctx, { name: "evidence", ledger, key }, (writer) =>
    withOutput(writer, ledger, output, {
      kind: input.kind,
      command,
      dir: ctx.workspace.dir,
      exitCode,
      family: input.family ?? familyOf(command ?? ""),
      outcome,
      origin: "reported",
      summary: summarise(output, outcome !== "passed"),
    }),
  );
  return { event };
}
