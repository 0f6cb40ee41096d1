import * as v from "valibot";
import { same } from "../../base/text/json.ts";
import { type Draft, known } from "../../model/events/all.ts";
import type { Projection } from "../view.ts";

const stateSchema = v.object({
  goal: v.nullish(v.string(), null),
  currentStatus: v.nullish(v.string(), ""),
  nextActions: v.optional(v.array(v.string()), () => []),
});

/** Where work stands while no task is current. */
export type RepositoryState = v.InferOutput<typeof stateSchema>;

export const stateProjection: Projection<RepositoryState> = {
  ledger: null,
  file: "state.json",
  empty: () => ({ goal: null, currentStatus: "", nextActions: [] }),
  apply(state, raw) {
    const event = known(raw);
    if (event.type !== "state-changed" && event.type !== "checkpoint") return state;
    return {
      goal: event.type === "state-changed" && event.goal !== undefined ? event.goal : state.goal,
      currentStatus: event.status ?? state.currentStatus,
      nextActions: event.nextActions ?? state.nextActions,
    };
  },
  show: async (_, state) => ({ body: state }),
  restore: (body) => body as RepositoryState,
  schema: stateSchema,
  edits: (before, edited) => ({ drafts: stateChanges(before, edited as RepositoryState), refused: [] }),
};

export function stateChanges(before: RepositoryState, after: RepositoryState): Draft[] {
  const changed = <Field extends keyof RepositoryState>(field: Field) =>
    same(before[field], after[field]) ? undefined : after[field];
  const fields = { goal: changed("goal"), status: changed("currentStatus"), nextActions: changed("nextActions") };
  return Object.values(fields).some((value) => value !== undefined) ? [{ type: "state-changed", ...fields }] : [];
}
