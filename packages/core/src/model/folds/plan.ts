import { type EventOf, isEvent, type LedgerEvent } from "../events/all.ts";
import type { PlanStep } from "../plan.ts";

/** How a plan's files differ from when it was set. */
export interface Drift {
  changed: string[];
  /** Folders and globs whose earlier content is not known here. */
  uncompared: string[];
}

/** A task's latest plan, with its steps as they stand. */
export interface Board {
  event: EventOf<"plan-set">;
  steps: PlanStep[];
  /** The drift when the first step began. Null until then. */
  begun: Drift | null;
}

const union = (a: string[] = [], b: string[] = []): string[] => [...new Set([...a, ...b])];

/** Rejects no event, so that two copies of a task can merge by union. Steps of a replaced plan change nothing. */
export function boardOf(events: LedgerEvent[]): Board | null {
  const event = events.findLast((candidate) => isEvent(candidate, "plan-set"));
  if (!event) return null;
  const steps: PlanStep[] = event.steps.map(({ text, status = "pending", role = null }) => ({ text, status, role }));
  let begun: Drift | null = steps.some(({ status }) => status !== "pending") ? { changed: [], uncompared: [] } : null;
  for (const change of events) {
    if (!isEvent(change, "plan-step") || change.target !== event.id) continue;
    const step = steps[change.step - 1];
    if (!step) continue;
    step.status = change.status ?? step.status;
    if (change.assign !== undefined) step.role = change.assign;
    if (step.status === "pending") continue;
    const before: Partial<Drift> = begun ?? {};
    begun = { changed: union(before.changed, change.changed), uncompared: union(before.uncompared, change.uncompared) };
  }
  return { event, steps, begun };
}
