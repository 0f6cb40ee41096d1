import type { Context } from "../../ledger/context.ts";
import { firstAttempt } from "../../ledger/write.ts";
import type { EventOf, LedgerEvent } from "../../model/events/all.ts";
import type { Input } from "../../model/inputs/all.ts";
import type { LedgerId } from "../../model/ports/store.ts";
import { estimateTokens } from "../../resume/tokens.ts";
import { rankRecords } from "../../work/search/find.ts";
import { selectLedger, writeRecord } from "../../work/tasks/select.ts";
import { type Fitted, fit } from "./fit.ts";
import { judgeRecords } from "./records.ts";

/** A saved list of retrieved records. */
export interface Briefing extends Fitted {
  id: string;
  ts: string;
  task: string | null;
  query: string;
  budget: number;
  /** Of `markdown`, and never above `budget`. */
  estimatedTokens: number;
}

/** No line with an id takes fewer tokens, so records beyond this many per budget need no check. */
const LEAST_TOKENS = 6;

const counter = (ctx: Context) => ctx.countTokens ?? estimateTokens;

/** `fitted` is missing for a retry, which gets the first attempt's records as they stand today. */
async function present(ctx: Context, task: LedgerId, event: LedgerEvent, fitted?: Fitted): Promise<Briefing> {
  const { id, ts, query, budget, items, omitted } = event as LedgerEvent & EventOf<"briefing">;
  const total = items.length + omitted;
  const shown = fitted ?? fit({ id, query, budget, records: await judgeRecords(ctx, items), total }, counter(ctx));
  return { id, ts, task, query, budget, estimatedTokens: counter(ctx)(shown.markdown), ...shown };
}

export async function buildBriefing(ctx: Context, input: Input<"buildBriefing">): Promise<{ briefing: Briefing }> {
  const ledger = await selectLedger(ctx);
  const operation = { name: "briefing", ledger, key: input.key };
  const first = await firstAttempt(ctx, operation);
  if (first) return { briefing: await present(ctx, ledger, first) };

  const budget = input.budget ?? ctx.config.defaultBudget;
  const { matches, total } = await rankRecords(ctx, input.query, { limit: Math.ceil(budget / LEAST_TOKENS) });
  const records = await judgeRecords(
    ctx,
    matches.map(({ event, ledger: task }) => ({ id: event.id, type: event.type, task })),
  );
  const query = ctx.redact(input.query);
  let fitted: Fitted | undefined;
  const event = await writeRecord(ctx, operation, ({ id }) => {
    fitted = fit({ id, query, budget, records, total }, counter(ctx));
    const items = fitted.items.map(({ id, task, type, stale }) => ({ id, task, type, ...(stale && { stale }) }));
    return { type: "briefing", query: input.query, budget, items, omitted: fitted.omitted };
  });
  return { briefing: await present(ctx, ledger, event, fitted) };
}
