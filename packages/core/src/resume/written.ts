import type { Context } from "../ledger/context.ts";
import { readHistory, standing } from "../ledger/history.ts";
import type { LedgerEvent } from "../model/events/all.ts";
import { slugOfId } from "../model/task-id.ts";
import { ageOfRecord } from "./ageing.ts";
import { type Written, writtenItem } from "./items.ts";
import type { Item, Section } from "./packer.ts";
import { type Relevance, rank, recency, STRONG } from "./relevance.ts";
import type { Situation } from "./situation.ts";
import type { WorkAtHand } from "./work.ts";

interface Entry {
  event: Written;
  /** From the repository's ledger, shown beneath a task. */
  beneath: boolean;
}

const MAX_EARLIER = 5;

const isOfType = (event: LedgerEvent, type: string): event is Written => event.type === type && !event.to;

/** The task's records of one type and then the repository's, each newest first. */
function entriesOf(type: string, ledgers: LedgerEvent[][]): Entry[] {
  return ledgers.flatMap((events, depth) =>
    events.flatMap((event) => (isOfType(event, type) ? { event, beneath: depth > 0 } : [])).reverse(),
  );
}

/** The decisions, dead ends or notes of a resume, best first. The whole ledgers are read only once the outlines run out. */
export function writtenRecords(
  ctx: Context,
  work: WorkAtHand,
  type: string,
  relevance: Relevance,
): Pick<Section, "count" | "item"> {
  const { ledgers, passport } = work.situation;
  const outlined = entriesOf(
    type,
    ledgers.map(({ events }) => events),
  );
  let older = ledgers.reduce((sum, ledger) => sum + (ledger.older[type] ?? 0), 0);
  const count = outlined.length + older;
  const matched = relevance.matches.flatMap(({ event, ledger }) => {
    const depth = ledgers.findIndex(({ id }) => id === ledger);
    return depth >= 0 && isOfType(event, type) ? { event, beneath: depth > 0 } : [];
  });
  const score = ({ event }: Entry, age: number) => 1.5 * recency(age) + 1.2 * relevance.nearness(event.files);

  const entries: Entry[] = [];
  const said = new Set<string>();
  // A record that says what another already has is only counted.
  const add = (more: Entry[]) => {
    for (const entry of more) {
      const words = `${entry.event.text}\0${entry.event.reason ?? ""}\0${entry.event.files ?? ""}`;
      if (!said.has(words) && said.add(words)) entries.push(entry);
    }
  };
  add([...matched, ...rank(outlined, score)]);

  return {
    count,
    async item(index) {
      if (index >= entries.length && older > 0) {
        older = 0;
        const histories = await Promise.all(ledgers.map(({ id }) => readHistory(ctx, id)));
        add(
          entriesOf(
            type,
            histories.map(({ events }) => standing(events)),
          ),
        );
      }
      const entry = entries[index];
      if (!entry) return null;
      const favoured = relevance.strength(entry.event.id) >= STRONG;
      const tags = [
        entry.beneath && !passport?.automatic && "repository",
        await ageOfRecord(ctx, work, entry.event),
      ].filter(Boolean);
      return { ...writtenItem(entry.event, tags.length > 0 ? `(${tags.join("; ")}) ` : ""), favoured };
    },
  };
}

/** The few decisions and dead ends of other tasks that match the query. */
export function earlierRecords({ ledgers }: Situation, { matches, strength }: Relevance): Item[] {
  return matches
    .flatMap(({ event, ledger }) => {
      const wanted = isOfType(event, "decision") || isOfType(event, "dead-end");
      if (!wanted || !ledger || ledgers.some(({ id }) => id === ledger)) return [];
      const tag = `${event.type === "decision" ? "decision" : "dead end"} in ${slugOfId(ledger)}: `;
      return { ...writtenItem(event, tag), favoured: strength(event.id) >= STRONG };
    })
    .slice(0, MAX_EARLIER);
}
