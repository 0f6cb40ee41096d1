import * as v from "valibot";
import type { Context } from "../context.ts";
import { AgentpackError } from "../error.ts";
import { anyText } from "../input/fields.ts";
import { parseInput } from "../input/parse.ts";
import type { Input } from "../inputs.ts";
import { isEvent } from "../ledger/events.ts";
import { readOutline } from "../ledger/outline.ts";
import { selectLedger, writeRecord } from "../passport/select.ts";
import type { Recorded } from "./write.ts";

function asJson(data: object): string {
  try {
    return JSON.stringify(data);
  } catch (cause) {
    throw new AgentpackError("invalid-input", '"data" is not plain JSON.', "Leave out cycles and big integers.", {
      cause,
    });
  }
}

export async function saveProgress(ctx: Context, { name, data, key }: Input<"saveProgress">): Promise<Recorded> {
  const json = parseInput(v.object({ data: anyText }), { data: asJson(data) }).data;
  const operation = { name: "progress", ledger: await selectLedger(ctx), key };
  return { event: await writeRecord(ctx, operation, () => ({ type: "progress", name, data: JSON.parse(json) })) };
}

export async function readProgress(
  ctx: Context,
  { name }: Input<"progress">,
): Promise<{ data: Record<string, unknown> | null }> {
  const { events } = await readOutline(ctx, await selectLedger(ctx));
  const saved = events.filter((event) => isEvent(event, "progress")).findLast((event) => event.name === name);
  return { data: saved ? JSON.parse(JSON.stringify(saved.data)) : null };
}
