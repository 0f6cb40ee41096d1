import type { LedgerEvent } from "../../model/events/all.ts";

/** Of the repository's events, the decisions, dead ends and notes that were typed during this task. */
export const recordsDuring = (ledger: LedgerEvent[], task: string): LedgerEvent[] =>
  ledger.filter(({ type, during }) => during === task && ["decision", "dead-end", "note"].includes(type));
