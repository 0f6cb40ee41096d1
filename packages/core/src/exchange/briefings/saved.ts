import { AgentpackError } from "../../base/error.ts";
import { listSome } from "../../base/text/list.ts";
import { oneLine } from "../../base/text/safe.ts";
import { readBatches } from "../../ledger/batches.ts";
import type { Context } from "../../ledger/context.ts";
import { typedId } from "../../ledger/lookup.ts";
import { type EventOf, isEvent } from "../../model/events/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";

export type SavedBriefing = EventOf<"briefing"> & { task: LedgerId };
export type SavedUse = EventOf<"briefing-use"> & { task: LedgerId };

/** A use is kept with the task that made it, which need not be the one that built the briefing. */
export async function readSaved(ctx: Context): Promise<{ briefings: SavedBriefing[]; uses: SavedUse[] }> {
  const briefings: SavedBriefing[] = [];
  const uses: SavedUse[] = [];
  for (const task of [null, ...(await ctx.store.tasks()).sort()]) {
    for await (const batch of (await readBatches(ctx, task)).batches) {
      for (const event of batch) {
        if (isEvent(event, "briefing")) briefings.push({ ...event, task });
        else if (isEvent(event, "briefing-use")) uses.push({ ...event, task });
      }
    }
  }
  return { briefings, uses };
}

/** The one whose id starts with what was typed. `what` names the candidates, after "No". */
export function pick<Item extends { id: string }>(items: Item[], typed: string, what: string, hint: string): Item {
  const prefix = typedId(typed);
  const found = items.filter(({ id }) => id.toLowerCase().startsWith(prefix.toLowerCase()));
  const match = found.length === 1 ? found[0] : found.find(({ id }) => id === prefix);
  if (match) return match;
  const shown = oneLine(prefix, 60);
  if (found.length === 0) throw new AgentpackError("unknown-id", `No ${what} has the id "${shown}".`, hint);
  const ids = found.map(({ id }) => id);
  const message = `${ids.length} ids start with "${shown}".`;
  throw new AgentpackError("ambiguous-id", message, `Type more of one: ${listSome(ids, 5)}.`);
}

export const pickBriefing = (briefings: SavedBriefing[], typed: string): SavedBriefing =>
  pick(briefings, typed, "briefing", "List the task's briefings with `agentpack audit context`.");
