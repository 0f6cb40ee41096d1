import type { Context } from "../context.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { readHistory, standing } from "../ledger/history.ts";
import { type Written, writtenItem } from "./items.ts";
import type { Section } from "./packer.ts";
import { rank, type Scorer } from "./relevance.ts";
import type { Situation } from "./situation.ts";

interface Entry {
  event: Written;
  /** From the repository's ledger, shown beneath a task. */
  beneath: boolean;
}

/** The task's records of one type and then the repository's, each newest first. */
function entriesOf(type: string, ledgers: LedgerEvent[][]): Entry[] {
  return ledgers.flatMap((events, depth) =>
    events
      .flatMap((event) => (event.type === type && !event.to ? { event: event as Written, beneath: depth > 0 } : []))
      .reverse(),
  );
}

/** The decisions, dead ends or notes of a resume. The whole ledgers are read only if the outlines do not suffice. */
export async function writtenRecords(
  ctx: Context,
  { ledgers }: Situation,
  type: string,
  score: Scorer | null,
): Promise<Pick<Section, "count" | "item">> {
  const relevance = ({ event }: Entry) => score?.(`${event.text} ${event.reason ?? ""} ${event.files ?? ""}`) ?? 0;
  const readAll = async () => {
    const histories = await Promise.all(ledgers.map(({ id }) => readHistory(ctx, id)));
    return entriesOf(
      type,
      histories.map(({ events }) => standing(events)),
    );
  };
  const gap = ledgers.findIndex(({ older }) => older[type]);
  let complete = gap < 0;
  let entries = entriesOf(
    type,
    ledgers.slice(0, complete ? undefined : gap + 1).map(({ events }) => events),
  );
  const count = ledgers.reduce(
    (sum, { events, older }) => sum + entriesOf(type, [events]).length + (older[type] ?? 0),
    0,
  );
  if (score) [entries, complete] = [rank(complete ? entries : await readAll(), relevance), true];

  return {
    count,
    async item(index) {
      if (index >= entries.length && !complete) [entries, complete] = [await readAll(), true];
      const entry = entries[index];
      if (!entry) return null;
      return { ...writtenItem(entry.event, entry.beneath ? "(repository) " : ""), favoured: relevance(entry) > 0 };
    },
  };
}
