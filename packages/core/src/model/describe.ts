import { listSome, plural } from "../base/text/list.ts";
import { describePlanEvent } from "./describe-plan.ts";
import { type EventOf, known, type LedgerEvent } from "./events/all.ts";

function describeChange({ set, add, remove, byHand }: EventOf<"task-changed">): string {
  const parts = (verb: string, fields: object = {}) =>
    Object.entries(fields).map(([field, value]) => `${verb} ${field}: ${[value].flat().join("; ")}`);
  return (
    [...parts("set", set), ...parts("added to", add), ...parts("removed from", remove)].join(", ") +
    (byHand ? " (by hand)" : "")
  );
}

/** What an event says, in words. Undefined for a type that this release does not know. */
export function describeEvent(raw: LedgerEvent): string | undefined {
  const event = known(raw);
  switch (event.type) {
    case "source":
      return `${event.path}${event.lines ? `:${event.lines.join("-")}` : ""}: ${event.summary}`;
    case "sources-withdrawn":
      return `${plural(event.targets.length, "conclusion")} removed or replaced in another copy`;
    case "evidence":
      return `${event.command ?? event.summary ?? event.kind ?? "output"}: ${event.outcome ?? "unknown"}`;
    case "checkpoint":
      return event.summary;
    case "claim":
      return `${event.family} ${event.outcome === "retract" ? "withdrawn" : event.outcome}${event.note ? `: ${event.note}` : ""}`;
    case "progress":
      return `progress of ${event.name}`;
    case "commit":
      return `${event.head.slice(0, 7)} ${event.subject ?? ""}`.trim();
    case "retract":
      return `retracted ${event.target}${event.reason ? `: ${event.reason}` : ""}`;
    case "briefing":
      return `${plural(event.items.length, "record")} for "${event.query}"`;
    case "briefing-use":
      return `${event.use} ${event.items.map(({ id }) => id).join(", ")} of ${event.target}${event.purpose ? `: ${event.purpose}` : ""}`;
    case "task-created":
      return event.title;
    case "task-named":
      return "started by name";
    case "task-edited":
      return `edited ${listSome(event.paths, 5)}`;
    case "task-followed":
      return `followed its work to ${event.branch}`;
    case "task-changed":
      return describeChange(event);
    case "task-moved":
      if (event.from === event.to) return `verification ${event.verification?.status ?? "unchanged"}`;
      return `${event.to === "open" ? "back in progress" : event.to}${event.reason ? `: ${event.reason}` : ""}`;
    case "task-held":
      return `taken up${event.branch ? ` on ${event.branch}` : ""}`;
    case "task-parked":
      return "parked";
    case "task-role":
      return `${[event.lane, event.status].filter(Boolean).join(" ")}${event.summary ? `: ${event.summary}` : ""}`;
    case "state-changed":
      return [event.goal, event.status, ...(event.nextActions ?? [])].filter(Boolean).join("; ");
    default:
      return typeof raw.text === "string" ? raw.text : describePlanEvent(raw);
  }
}
