import { AgentpackError } from "../base/error.ts";
import { oneLine } from "../base/text/safe.ts";
import { isEvent, type LedgerEvent } from "../model/events/all.ts";
import type { LedgerId } from "../model/ports/store.ts";
import type { Context } from "./context.ts";
import { inOrder, readHistory } from "./history.ts";

export interface Found {
  event: LedgerEvent;
  ledger: LedgerId;
}

/** Ids are often pasted with the brackets that a resume puts around them. */
export const typedId = (typed: string): string => typed.trim().replace(/^\[(.+)\]$/, "$1");

/** Checkpoints of the older layout are known by the timestamp that names their folder. */
async function findByFolder(ctx: Context, ledgers: LedgerId[], prefix: string): Promise<Found[]> {
  const found: Found[] = [];
  for (const ledger of ledgers) {
    for (const event of (await readHistory(ctx, ledger)).events) {
      if (isEvent(event, "checkpoint") && event.checkpointId?.startsWith(prefix)) found.push({ event, ledger });
    }
  }
  return found;
}

/** The one event, in any ledger, whose id starts with what was typed. */
export async function findEvent(ctx: Context, typed: string, listCommand = "agentpack replay --all"): Promise<Found> {
  const prefix = typedId(typed);
  const ledgers = [null, ...(await ctx.store.tasks())];
  const found: Found[] = [];
  for (const spelling of new Set([prefix, prefix.toLowerCase()])) {
    for (const ledger of ledgers) {
      for (const event of inOrder(await ctx.store.find(ledger, spelling))) found.push({ event, ledger });
    }
    if (found.length > 0) break;
  }
  if (found.length === 0 && /^\d/.test(prefix)) found.push(...(await findByFolder(ctx, ledgers, prefix)));
  const match = found.length === 1 ? found[0] : found.find(({ event }) => event.id === prefix);
  if (match) return match;
  const shown = oneLine(prefix, 60);
  if (found.length === 0) {
    throw new AgentpackError("unknown-id", `No record has the id "${shown}".`, `List the ids with \`${listCommand}\`.`);
  }
  const some = found.slice(0, 5).map(({ event }) => `${event.id} (${event.type})`);
  throw new AgentpackError(
    "ambiguous-id",
    `${found.length} ids start with "${shown}".`,
    `Type more of one: ${some.join(", ")}.`,
  );
}
