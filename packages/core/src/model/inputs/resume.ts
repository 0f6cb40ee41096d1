import * as v from "valibot";
import { anyText, budget, maybeText } from "../../base/input/fields.ts";

export const PRESETS = { quick: 1200, chat: 4000, agent: 8000, deep: 16_000 } as const;

export const resumeInputs = {
  /** `budget` wins over `preset`. With neither, the pack's `defaultBudget` applies. */
  resume: v.strictObject({
    query: v.optional(anyText),
    /** The chat whose work to show: its id, or the start of that. */
    chat: maybeText,
    budget: v.optional(budget),
    preset: v.optional(v.picklist(["quick", "chat", "agent", "deep"])),
  }),
  status: v.strictObject({}),
};
