import { derivedId } from "../../ledger/ids.ts";
import { compareEvents, type LedgerEvent } from "../../model/events/all.ts";

/** Two tasks that merely share an id: their ledgers must not be mixed. */
export function isAnotherTask(ours: LedgerEvent[], theirs: LedgerEvent[]): boolean {
  const types = new Map(ours.map(({ id, type }) => [id, type]));
  const sameBeginning = theirs.some(({ id, type }) => type === "task-created" && types.has(id));
  return ours.length > 0 && (!sameBeginning || theirs.some(({ id, type }) => (types.get(id) ?? type) !== type));
}

/**
 * What a ledger has to gain from another copy. A keyed write that both made has one id; the copy that comes first in
 * the order of events counts, on every machine.
 */
export async function missingEvents(ours: LedgerEvent[], theirs: LedgerEvent[]): Promise<LedgerEvent[]> {
  const held = new Map(ours.map((event) => [event.id, event]));
  const gained = new Map<string, LedgerEvent>();
  const offered = [...theirs];
  for (const event of offered) {
    const own = held.get(event.id);
    const wins = !own || compareEvents(event, own) < 0 || (event.seq === own.seq && event.ts < own.ts);
    if (wins) {
      held.set(event.id, event);
      gained.set(event.id, event);
    }
    if (event.type !== "evidence" || !own || own.outcome === event.outcome) continue;
    // One run's result must not stand in for a different one.
    const other = wins ? own : event;
    offered.push({ ...other, id: await derivedId(other.id, "rival", String(other.outcome)), key: undefined });
  }
  return [...gained.values()];
}
