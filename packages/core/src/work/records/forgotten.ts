import { isEvent, type LedgerEvent } from "../../model/events/all.ts";

/** Stands where a forgotten record's words were. */
export const FORGOTTEN = "[forgotten]";

/** For each type that can be forgotten: the fields that hold its words, and those that were made from its content. */
const FIELDS: Record<string, { words: [string, ...string[]]; others: string[] }> = {
  decision: { words: ["text"], others: [] },
  note: { words: ["text"], others: [] },
  "dead-end": { words: ["text", "reason"], others: ["patch", "added"] },
  source: { words: ["summary", "snippet"], others: [] },
  evidence: { words: ["summary", "command"], others: ["path", "check", "why", "formatter", "kind"] },
  checkpoint: { words: ["summary", "status", "nextActions"], others: [] },
};

export const FORGETTABLE: string[] = Object.keys(FIELDS);

const fieldsOf = ({ type }: LedgerEvent) => (Object.hasOwn(FIELDS, type) ? FIELDS[type] : undefined);

export const wordsOf = (event: LedgerEvent): string[] =>
  (fieldsOf(event)?.words ?? [])
    .flatMap((field) => event[field])
    .filter((value): value is string => typeof value === "string" && value.trim() !== "" && value !== FORGOTTEN);

/** The record with its id, time and links, and nothing of what it said. */
export function withoutWords(event: LedgerEvent): LedgerEvent {
  const fields = fieldsOf(event);
  if (!fields) return event;
  const gone = [...fields.words, ...fields.others];
  const kept = Object.entries(event).filter(([name]) => !gone.includes(name));
  return { ...(Object.fromEntries(kept) as LedgerEvent), [fields.words[0]]: FORGOTTEN };
}

/** The ids of the records that these events mark as forgotten. */
export const forgottenIn = (events: LedgerEvent[]): Set<string> =>
  new Set(events.flatMap((event) => (isEvent(event, "retract") && event.forgotten ? event.target : [])));

/** The events, with the words taken out of each that one of them marks as forgotten. */
export function honourForgetting(events: LedgerEvent[]): LedgerEvent[] {
  const forgotten = forgottenIn(events);
  return events.map((event) => (forgotten.has(event.id) ? withoutWords(event) : event));
}
