import { isEvent, type LedgerEvent } from "../../model/events/all.ts";
import { type Written, writtenItem } from "../../resume/items.ts";
import type { Said } from "./handoff.ts";

/** Text as it compares: wrapping it anew does not make it new. */
const squash = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Whether `short` is `whole`, or what a tight budget left of it. */
export function standsFor(short: string, whole: string): boolean {
  const [a, b] = [squash(short), squash(whole)];
  return a === b || (a.length > 8 && a.endsWith("…") && b.startsWith(a.slice(0, -1)));
}

/** A test for the texts that these stand for. */
export function amongTexts(texts: (string | null | undefined)[]): (text: string) => boolean {
  const all = new Set(texts.flatMap((text) => (text ? squash(text) : [])));
  return (text) => all.has(squash(text)) || (text.endsWith("…") && [...all].some((whole) => standsFor(text, whole)));
}

/** All that a passport's field has ever held. What was removed since must not come back with an old document. */
export function everHeld(
  events: LedgerEvent[],
  field: "objective" | "constraints" | "writeScope" | "nextActions",
): (text: string) => boolean {
  const holders = events.flatMap((event): Partial<Record<typeof field, string | string[] | null>>[] => {
    if (isEvent(event, "task-created")) return [event];
    if (isEvent(event, "task-changed")) return [event.set ?? {}, event.add ?? {}];
    if (isEvent(event, "state-changed")) return [{ objective: event.goal, nextActions: event.nextActions }];
    return isEvent(event, "checkpoint") ? [{ nextActions: event.nextActions }] : [];
  });
  return amongTexts(holders.flatMap((holder) => holder[field]));
}

/** Whether an export's line is this event as it was printed, rather than something that a person has rewritten. */
export function isPrintOf(line: string, event: LedgerEvent): boolean {
  if (typeof event.text !== "string") return true;
  const { full, short } = writtenItem(event as Written, "");
  const typed = squash(line.replace(/^from \w+: /, ""));
  const forms = [full, short].map((form) => squash(form.slice(`- [${event.id}] `.length).replaceAll("\n  | ", "\n")));
  return forms.includes(typed) || forms.includes(squash(line));
}

/** Whether one record says no more than another. */
export function saysNoMore(short: Pick<Written, "text" | "reason">, whole: Pick<Written, "text" | "reason">): boolean {
  return standsFor(short.text, whole.text) && (!short.reason || standsFor(short.reason, whole.reason ?? ""));
}

/** What makes two records the same one. */
export function contentKey(record: Said | LedgerEvent): string {
  const fields: Record<string, unknown> =
    record.type === "evidence" && !("id" in record) ? record.check : { ...record };
  const parts =
    record.type === "evidence"
      ? [fields.command, fields.dir ?? ".", fields.outcome, fields.summary]
      : [fields.text, fields.reason];
  return JSON.stringify([record.type, ...parts.map((part) => squash(String(part ?? "")))]);
}
