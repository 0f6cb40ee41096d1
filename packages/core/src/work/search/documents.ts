import { subjectOf as sourceSubject } from "../../ledger/views/sources.ts";
import { isEvent, known, type LedgerEvent } from "../../model/events/all.ts";
import { termsOf } from "./terms.ts";

/** The types of event that are searched. */
export const SEARCHED_TYPES: string[] = [
  "decision",
  "dead-end",
  "note",
  "source",
  "evidence",
  "checkpoint",
  "claim",
  "plan-set",
  "task-created",
  "task-moved",
];

export const isSearched = (event: LedgerEvent): boolean =>
  SEARCHED_TYPES.includes(event.type) &&
  !(isEvent(event, "task-moved") && !event.reason) &&
  !(isEvent(event, "checkpoint") && (event.kind ?? "named") !== "named");

/** What a term counts for in each field, in halves, so that the index holds whole numbers. */
const HALVES = { title: 4, text: 2, reason: 2, objective: 2, summary: 2, path: 2, command: 2, files: 1, details: 1 };

type Field = keyof typeof HALVES;
type Texts = Partial<Record<Field, string | null | (string | null | undefined)[]>>;

export const weightOf = (field: Field): number => HALVES[field] / 2;

function textsOf(raw: LedgerEvent): Texts | null {
  const event = known(raw);
  switch (event.type) {
    case "decision":
    case "dead-end":
      return { text: event.text, reason: event.reason, files: event.files };
    case "note":
      return { text: event.text };
    case "source":
      return { path: event.path, summary: event.summary, details: event.snippet };
    case "evidence":
      return { command: event.command, summary: event.summary, details: event.command ? null : event.kind };
    case "checkpoint":
      return { summary: event.summary, details: [event.status, ...(event.nextActions ?? [])] };
    case "claim":
      return event.outcome === "retract" ? null : { text: [event.family, event.outcome, event.note] };
    case "plan-set": {
      const { goal, steps, files, assumptions = [], risks = [], validation = [], notes = [] } = event;
      const details = [...assumptions, ...risks, ...validation, ...notes];
      return { title: goal, text: steps.map(({ text }) => text), files, details };
    }
    case "task-created":
      return {
        title: event.title,
        objective: event.objective === event.title ? null : event.objective,
        details: event.constraints,
      };
    case "task-moved":
      return { reason: event.reason };
    default:
      return null;
  }
}

/** The terms in each field of a record. */
export function fieldsOf(event: LedgerEvent): [Field, string[]][] {
  return Object.entries(textsOf(event) ?? {}).map(([field, text]) => [
    field as Field,
    termsOf(Array.isArray(text) ? text.join("\n") : (text ?? "")),
  ]);
}

/** How much each term counts in a record, in halves. */
export function countsOf(event: LedgerEvent): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [field, terms] of fieldsOf(event)) {
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + HALVES[field]);
  }
  return counts;
}

/** Within a ledger, an event replaces the earlier one with the same subject. */
export function subjectOf(raw: LedgerEvent): string | null {
  const event = known(raw);
  switch (event.type) {
    case "source":
      return `source ${sourceSubject(event)}`;
    case "evidence": {
      if (!event.command) return null;
      // Runs that differ only in their timings are repeats.
      const summary = event.summary?.replace(/\d[\d.]* ?m?s\b|\d\d:\d\d:\d\d/g, "");
      return JSON.stringify([event.command, event.dir ?? ".", event.check, event.outcome, summary]);
    }
    case "claim":
      return `claim ${event.family}`;
    case "plan-set":
    case "task-created":
      return event.type;
    default:
      return null;
  }
}
