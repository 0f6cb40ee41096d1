import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import type { Input } from "../inputs.ts";
import { write } from "../ledger/write.ts";
import type { Recorded } from "../records/write.ts";
import { oneLine } from "../text/safe.ts";
import { openFile } from "./open-file.ts";
import { sourcesProjection } from "./view.ts";

const RANGE_HINT = "Give lines as <from>-<to>, counted from 1: `agentpack source add src/a.ts:10-40 --summary …`.";

function parseRange(typed: string): [number, number] {
  const [, first, last = first] = /^\[?\s*(\d+)(?:\s*[-–,:]\s*(\d+))?\s*\]?$/.exec(typed) ?? [];
  const [from, to] = [Number(first), Number(last)];
  if (from >= 1 && to >= from) return [from, to];
  throw new AgentpackError("invalid-input", `"${oneLine(typed, 40)}" is not a range of lines.`, RANGE_HINT);
}

/** Splits `src/a.ts:10-40`, unless a file has that very name. */
async function locateSubject(ctx: Context, input: Input<"recordSource">): Promise<{ path: string; range?: string }> {
  const { files } = ctx.workspace;
  const whole = await files.resolve(input.path);
  const [, name, range] = /^(.+):(\d+(?:-\d+)?)$/.exec(input.path) ?? [];
  if (!name || (await files.digest([whole]))[0]) return { path: whole, range: input.lines };
  return { path: await files.resolve(name), range: input.lines ?? range };
}

async function countLines(content: AsyncIterable<Uint8Array>): Promise<number> {
  let lines = 0;
  let ended = true;
  for await (const chunk of content) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
    if (chunk.length > 0) ended = chunk.at(-1) === 10;
  }
  return ended ? lines : lines + 1;
}

export async function recordSource(ctx: Context, input: Input<"recordSource">): Promise<Recorded> {
  const { path, range } = await locateSubject(ctx, input);
  const lines = range === undefined ? undefined : parseRange(range);
  const length = await countLines(await openFile(ctx, path));
  const [digest] = await ctx.workspace.files.digest([path]);
  if (!digest)
    throw new AgentpackError("io", `${oneLine(path)} could not be read.`, "Check its permissions and try again.");
  if (lines) {
    if (lines[0] > length)
      throw new AgentpackError("invalid-input", `${oneLine(path)} has only ${length} lines.`, RANGE_HINT);
    lines[1] = Math.min(lines[1], length);
  }
  const { hash, size, textHash } = digest;
  const event = await write(ctx, { name: "source", ledger: null, key: input.key }, async (writer) => {
    await writer.load(sourcesProjection);
    const content = { hash, size, textHash: textHash === hash ? undefined : textHash };
    return writer.add(
      null,
      { type: "source", path, lines, summary: input.summary, snippet: input.snippet, ...content },
      writer.id,
    );
  });
  return { event };
}
