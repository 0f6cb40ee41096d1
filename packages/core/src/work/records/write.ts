import { AgentpackError } from "../../base/error.ts";
import type { Context } from "../../ledger/context.ts";
import { type Found, findEvent } from "../../ledger/lookup.ts";
import { sourcesProjection } from "../../ledger/views/sources.ts";
import { write } from "../../ledger/write.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import { placeOfRecord, selectTask, writeRecord } from "../tasks/select.ts";

/** The event as it was stored, after redaction. */
export interface Recorded {
  event: LedgerEvent;
}

export async function resolvePaths(ctx: Context, typed: string[] | undefined): Promise<string[] | undefined> {
  return typed && [...new Set(await Promise.all(typed.map((path) => ctx.workspace.files.resolve(path))))];
}

async function findOfType(ctx: Context, typed: string, types: string[], hint: string): Promise<Found> {
  const found = await findEvent(ctx, typed);
  if (types.includes(found.event.type)) return found;
  throw new AgentpackError(
    "invalid-input",
    `${found.event.id} is of type ${found.event.type}, not ${types.join(" or ")}.`,
    hint,
  );
}

export async function resolveEvidence(ctx: Context, typed: string[] | undefined): Promise<string[] | undefined> {
  const hint = "Take the id from `agentpack evidence list`.";
  return typed && Promise.all(typed.map(async (id) => (await findOfType(ctx, id, ["evidence"], hint)).event.id));
}

export async function recordDecision(ctx: Context, input: Input<"recordDecision">): Promise<Recorded> {
  const { ledger, during } = placeOfRecord(await selectTask(ctx));
  const files = await resolvePaths(ctx, input.files);
  const evidence = await resolveEvidence(ctx, input.evidence);
  const hint = "Withdraw other records with `agentpack retract <id>`.";
  const old = input.supersedes ? await findOfType(ctx, input.supersedes, ["decision", "dead-end", "note"], hint) : null;
  const event = await writeRecord(ctx, { name: "decision", ledger, key: input.key }, async (writer) => {
    // A ledger is read without the others, so the old record's own must say that it no longer stands.
    if (old && old.ledger !== ledger) {
      await writer.add(old.ledger, { type: "retract", target: old.event.id, reason: `Superseded by ${writer.id}` });
    }
    return {
      type: "decision",
      text: input.text,
      reason: input.reason,
      files,
      evidence,
      supersedes: old?.event.id,
      during,
    };
  });
  return { event };
}

/** Works on closed tasks too, since a review often comes after the close. */
export async function note(ctx: Context, { key, text, to }: Input<"note">): Promise<Recorded> {
  const { ledger, during } = placeOfRecord(await selectTask(ctx));
  const draft = { type: "note" as const, text, to, during };
  return { event: await write(ctx, { name: "note", ledger, key }, (writer) => writer.add(ledger, draft, writer.id)) };
}

const RETRACTABLE = ["decision", "dead-end", "note", "source", "evidence", "checkpoint"];

/** Works on closed tasks too: a wrong record there would go on misleading whoever finds it. */
export async function retract(ctx: Context, { id, reason, key }: Input<"retract">): Promise<Recorded> {
  const { event: target, ledger } = await findOfType(
    ctx,
    id,
    RETRACTABLE,
    "Withdraw a claim with `agentpack claim <family> --retract`, and change a task with `agentpack task update`.",
  );
  const event = await write(ctx, { name: "retract", ledger, key }, async (writer) => {
    if (target.type === "source") await writer.load(sourcesProjection);
    return writer.add(ledger, { type: "retract", target: target.id, reason }, writer.id);
  });
  return { event };
}
