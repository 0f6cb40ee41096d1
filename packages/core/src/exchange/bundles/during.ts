import { withdrawals } from "../../ledger/history.ts";
import { derivedId } from "../../ledger/ids.ts";
import type { LedgerEvent } from "../../model/events/all.ts";
import { recordsDuring } from "../../work/records/during.ts";
import { forgottenIn, honourForgetting } from "../../work/records/forgotten.ts";

/** Both sides' records, each once and oldest first. Their places in one repository's ledger mean nothing in another's. */
export function unionOfRecords(ours: LedgerEvent[] = [], theirs: LedgerEvent[] = []): LedgerEvent[] {
  const all = [...new Map([...theirs, ...ours].map((event) => [event.id, { ...event, seq: 0 }])).values()];
  return honourForgetting(all).sort((a, b) => (`${a.ts} ${a.id}` < `${b.ts} ${b.id}` ? -1 : 1));
}

/** What the repository's ledger holds of an automatic task: its typed records, and what withdrew them. */
export async function recordsOf(ledger: LedgerEvent[], task: string): Promise<LedgerEvent[]> {
  const records = recordsDuring(ledger, task);
  const ids = new Set(records.map(({ id }) => id));
  const retractions = ledger.filter(({ type, target }) => type === "retract" && ids.has(String(target)));
  const told = withdrawals([...records, ...retractions]);
  for (const [target, { ts }] of withdrawals(ledger)) {
    // The decision that superseded it is another task's, and stays here.
    if (ids.has(target) && !told.has(target))
      retractions.push({ id: await derivedId(target, "superseded"), seq: 0, ts, type: "retract", target });
  }
  return unionOfRecords([...records, ...retractions]);
}

/** Those of a bundle's records that tell the repository's ledger something new. */
export function missingRecords(ledger: LedgerEvent[], carried: LedgerEvent[]): LedgerEvent[] {
  const [known, withdrawn, forgotten] = [new Set(ledger.map(({ id }) => id)), withdrawals(ledger), forgottenIn(ledger)];
  const isOld = (event: LedgerEvent) =>
    event.type === "retract" && (event.forgotten ? forgotten : withdrawn).has(String(event.target));
  return carried.filter((event) => !known.has(event.id) && !isOld(event));
}
