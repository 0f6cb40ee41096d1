import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { anyText } from "../../base/input/fields.ts";
import { parseInput } from "../../base/input/parse.ts";
import type { Context } from "../../ledger/context.ts";
import { readOutline } from "../../ledger/outline.ts";
import { isEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import { selectLedger, writeRecord } from "../tasks/select.ts";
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
