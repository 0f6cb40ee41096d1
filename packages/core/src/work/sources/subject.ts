import { AgentpackError } from "../../base/error.ts";
import { oneLine } from "../../base/text/safe.ts";
import type { Context } from "../../ledger/context.ts";
import type { Range } from "./lines.ts";

export const RANGE_HINT =
  "Give lines as <from>-<to>, counted from 1: `agentpack source add src/a.ts:10-40 --summary …`.";

function parseRange(typed: string | undefined): Range | undefined {
  if (typed === undefined) return undefined;
  const [, first, last = first] = /^\[?\s*(\d+)(?:\s*[-–,:]\s*(\d+))?\s*\]?$/.exec(typed) ?? [];
  const [from, to] = [Number(first), Number(last)];
  if (from >= 1 && to >= from) return [from, to];
  throw new AgentpackError("invalid-input", `"${oneLine(typed, 40)}" is not a range of lines.`, RANGE_HINT);
}

/** Splits `src/a.ts:10-40`, unless a file has that very name. */
export async function parseSubject(
  ctx: Context,
  input: { path: string; lines?: string },
): Promise<{ path: string; lines?: Range }> {
  const { files } = ctx.workspace;
  const whole = await files.resolve(input.path);
  const [, name, range] = /^(.+):(\d+(?:-\d+)?)$/.exec(input.path) ?? [];
  if (!name || (await files.digest([whole]))[0]) return { path: whole, lines: parseRange(input.lines) };
  return { path: await files.resolve(name), lines: parseRange(input.lines ?? range) };
}

export const noConclusion = (path: string, lines?: Range): AgentpackError =>
  new AgentpackError(
    "no-conclusion",
    `There is no source conclusion about ${oneLine(path, 200)}${lines ? `:${lines.join("-")}` : ""}.`,
    "List them with `agentpack source status`.",
  );
