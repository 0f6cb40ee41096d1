import { plural } from "../base/text/list.ts";
import { isEvent, type LedgerEvent } from "./events/all.ts";

/** What a plan's event says, in words. Undefined for any other event. */
export function describePlanEvent(event: LedgerEvent): string | undefined {
  if (isEvent(event, "plan-set")) return `plan of ${plural(event.steps.length, "step")}: ${event.goal}`;
  if (!isEvent(event, "plan-step")) return undefined;
  const assigned = event.assign === null ? "unassigned" : event.assign && `assigned to ${event.assign}`;
  return `step ${event.step}: ${[event.status, assigned].filter(Boolean).join(", ")}`;
}
