import { type EventOf, known, type LedgerEvent } from "../../model/events/all.ts";

/** The notes that wait for each role, oldest first. Finishing a lane empties its box. */
export function mailboxes(events: LedgerEvent[]): Map<string, EventOf<"note">[]> {
  const boxes = new Map<string, EventOf<"note">[]>();
  for (const raw of events) {
    const event = known(raw);
    if (event.type === "task-role" && event.status === "done") boxes.delete(event.lane);
    if (event.type !== "note" || !event.to) continue;
    const box = boxes.get(event.to) ?? [];
    box.push(event);
    boxes.set(event.to, box);
  }
  return boxes;
}
