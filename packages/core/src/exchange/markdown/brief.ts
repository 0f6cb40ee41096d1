import type { Finding } from "../../base/error.ts";
import { type Draft, isEvent, type LedgerEvent } from "../../model/events/all.ts";
import type { Passport } from "../../model/passport.ts";
import { objectiveHash } from "../../work/plans/staleness.ts";
import { addNote, type Handoff } from "./handoff.ts";
import { amongTexts, everHeld } from "./known.ts";

type Lists = Pick<Handoff, "constraints" | "writeScope" | "nextActions">;

/** The items of a document's lists that the task has never had. */
export function newLists(handoff: Handoff, events: LedgerEvent[]): Lists {
  const unseen = (field: keyof Lists) => {
    const held = everHeld(events, field);
    return handoff[field].filter((item) => !held(item));
  };
  return { constraints: unseen("constraints"), writeScope: unseen("writeScope"), nextActions: unseen("nextActions") };
}

/** The change to a passport that exists: its lists grow, and next actions that the document ticks leave. */
export function passportChange(
  { done }: Handoff,
  passport: Passport,
  add: Lists,
  isNews: (done: string) => boolean,
): Draft[] {
  const ticked = amongTexts(done.filter(isNews));
  const remove = { nextActions: passport.nextActions.filter(ticked) };
  const changes = [...Object.values(add), remove.nextActions].some(({ length }) => length > 0);
  return changes ? [{ type: "task-changed", add, remove }] : [];
}

/** An import never replaces an objective. Another one is kept as a note. */
export function keepObjective(handoff: Handoff, events: LedgerEvent[], passport: Passport | undefined): Finding[] {
  const { title, objective } = handoff;
  const isOwn = amongTexts([passport?.title.toLowerCase(), passport?.objective.toLowerCase()]);
  if (title && !isOwn(title.toLowerCase())) addNote(handoff, `Imported title: ${title}`);
  if (!objective || everHeld(events, "objective")(objective)) return [];
  addNote(handoff, `Imported objective: ${objective}`);
  const message = "The document's objective differs from the one here, so it is kept as a note.";
  return [{ code: "objective-kept", message, hint: "To adopt it: agentpack task update --objective <text>" }];
}

/** A plan for a task that has none. An import never replaces one: steps that it lacks are kept as notes. */
export async function newPlan(handoff: Handoff, events: LedgerEvent[], goal: string | undefined): Promise<Draft[]> {
  const plans = events.filter((event) => isEvent(event, "plan-set"));
  const { steps } = handoff;
  if (steps.length > 0 && plans.length === 0 && goal !== undefined) {
    return [{ type: "plan-set", goal, steps, objective: { hash: await objectiveHash(goal) } }];
  }
  const planned = amongTexts(plans.flatMap((plan) => plan.steps.map(({ text }) => text)));
  for (const { text, status } of steps) if (!planned(text)) addNote(handoff, `Imported plan step (${status}): ${text}`);
  return [];
}
