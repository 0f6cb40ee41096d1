import * as v from "valibot";
import { maybeText, maybeTexts, textOrNull } from "./fields.ts";
import { settles } from "./tasks.ts";

/** The `tool` of the checkpoint that holds the files as a task found them, at its start or when taken up again. */
export const BASELINE = "task start";

/** The summaries of the checkpoints that hold what changed while a chat was waiting. */
export const BETWEEN_TURNS = ["At the chat's start", "Before a turn"] as const;

export const isBetweenTurns = ({ kind, summary }: { kind?: string; summary: string }): boolean =>
  kind === "auto" && BETWEEN_TURNS.some((text) => text === summary);

export const checkpointEvents = {
  checkpoint: v.object({
    summary: v.string(),
    /** Missing means named. */
    kind: v.optional(v.picklist(["named", "auto", "safety"])),
    /** The command or client tool that caused it. */
    tool: maybeText,
    status: textOrNull,
    nextActions: maybeTexts,
    parent: textOrNull,
    snapshot: textOrNull,
    fingerprint: textOrNull,
    branch: textOrNull,
    head: textOrNull,
    settles,
    /** What `checkpoint.json` would add, for one that has no folder. */
    details: v.optional(v.unknown()),
    /** The name of its folder, where that is not the event's id. */
    checkpointId: maybeText,
  }),
};
