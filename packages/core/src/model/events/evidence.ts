import { FAMILIES } from "@agentpack/checks";
import * as v from "valibot";
import { maybeText, maybeTexts, textOrNull } from "./fields.ts";

export const OUTCOMES = ["passed", "failed", "unknown"] as const;
export const ORIGINS = ["run", "hook", "transcript", "imported", "reported"] as const;

export type Outcome = (typeof OUTCOMES)[number];
export type Origin = (typeof ORIGINS)[number];

const maybeFlag = v.optional(v.boolean());

export const evidenceEvents = {
  evidence: v.object({
    kind: textOrNull,
    /** The kept output, relative to the pack. */
    path: textOrNull,
    command: textOrNull,
    dir: maybeText,
    exitCode: v.nullish(v.number()),
    signal: textOrNull,
    durationMs: v.optional(v.number()),
    family: v.optional(v.picklist(FAMILIES)),
    outcome: v.optional(v.picklist(OUTCOMES)),
    origin: v.optional(v.picklist(ORIGINS)),
    /** What ran, apart from the rest of its line. A line with several checks has an event for each. */
    check: v.optional(
      v.object({ runner: v.string(), args: maybeTexts, env: maybeTexts, filtered: maybeFlag, narrowed: maybeFlag }),
    ),
    /** How the outcome was reached, where not by the exit code. */
    why: maybeText,
    /** What in the same line rewrote files while it ran. */
    formatter: maybeText,
    summary: maybeText,
    fingerprintBefore: textOrNull,
    /** Taken after the command. Missing when the evidence cannot be bound to content. */
    fingerprint: textOrNull,
    /** The installed packages and lock files after it, as `Files.installed` gives them. */
    installed: v.optional(v.record(v.string(), v.string())),
    /** The checkpoint that holds the content after the command. */
    checkpoint: maybeText,
    /** Files that were there before, and changed while the command ran. */
    changedDuring: maybeTexts,
    /** The first few files that appeared while it ran. */
    addedDuring: maybeTexts,
  }),
};
