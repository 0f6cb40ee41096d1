import * as v from "valibot";
import { flag, maybeText, text } from "../../base/input/fields.ts";
import { happeningSchema, pastHappeningSchema } from "../happenings.ts";

export const chatInputs = {
  /** The caller's `client` and `chat` say whose it is. */
  observe: v.strictObject({
    happening: happeningSchema,
    /** Slow work is left out after this long. */
    timeLimitMs: v.optional(v.number()),
    /** The caller has that work done afterwards, when the advice says `unfinished`. */
    finishes: flag,
    /** The subagent in which it happened. */
    agent: maybeText,
    /** A program started this chat: its prompts are no requests, and it gets no automatic task or handoff. */
    delegated: flag,
    /** The chat's transcript file, and its client's process, as `Clients` takes them. */
    transcript: maybeText,
    process: maybeText,
    /** The advice that the reply can carry; all, unless given. */
    carries: v.optional(v.array(v.picklist(["context", "deny", "sendBack"]))),
    /** Given by a client whose advice may wait for a later event: whether this event takes what is waiting. */
    collects: v.optional(v.boolean()),
  }),
  /** Takes a transcript `file`, which needs the pack's `clients`, or `happenings`, oldest first. */
  importChat: v.strictObject({ file: maybeText, happenings: v.optional(v.array(pastHappeningSchema)) }),
  /** Takes a transcript `file`, and the chat that it is a fork of. */
  importHistory: v.strictObject({ file: text, parent: maybeText }),
  takeUpHistory: v.strictObject({}),
  nextHandoff: v.strictObject({}),
  /** Takes the `id` of a chat or a record, or `all` chats. Previews, unless `write` is set. */
  forget: v.strictObject({ id: maybeText, all: flag, write: flag }),
};
