import { isEvent, type LedgerEvent } from "../../model/events/all.ts";

/** A task that began as an automatic one may have records in the repository's ledger. */
export const beganAutomatic = (events: LedgerEvent[]): boolean =>
  events.some((event) => isEvent(event, "task-created") && event.automatic);

/** Of the repository's events, the decisions, dead ends and notes that were typed during this task. */
export const recordsDuring = (ledger: LedgerEvent[], task: string): LedgerEvent[] =>
  ledger.filter(({ type, during }) => during === task && ["decision", "dead-end", "note"].includes(type));
