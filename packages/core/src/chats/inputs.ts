import * as v from "valibot";
import { flag, maybeText } from "../input/fields.ts";

// What a client reports is clipped, never refused, so these texts have no limit.
const text = v.string();
const paths = v.array(text);
const todos = v.array(v.object({ text, done: v.boolean() }));
const ended = {
  /** The client's id for the tool call, where it has one. */
  call: maybeText,
  command: text,
  output: text,
  /** Missing where the client does not say. */
  exitCode: v.optional(v.number()),
  interrupted: flag,
  /** The client returned while the command was still running. */
  background: flag,
};

const happening = v.variant("type", [
  v.object({ type: v.literal("start"), source: v.picklist(["startup", "resume", "clear", "compact"]) }),
  v.object({ type: v.literal("request"), text }),
  v.object({ type: v.literal("read"), paths }),
  v.object({ type: v.literal("before-edit"), paths }),
  v.object({ type: v.literal("after-edit"), paths }),
  v.object({ type: v.literal("before-command"), call: maybeText, command: text }),
  v.object({ type: v.literal("after-command"), ...ended }),
  v.object({ type: v.literal("todos"), todos }),
  /** `again`: the agent has already been sent back for this turn. */
  v.object({ type: v.literal("stop"), message: v.optional(text), again: flag }),
  v.object({ type: v.literal("commit") }),
  /** The hook gave up on this for lack of time. */
  v.object({ type: v.literal("skipped"), what: text }),
]);

export type Happening = v.InferOutput<typeof happening>;

export const chatInputs = {
  /** The caller's `client` and `chat` say whose it is. Slow work is left out after `timeLimitMs`. */
  observe: v.strictObject({ happening, timeLimitMs: v.optional(v.number()) }),
  /** Paths and folders are relative to the worktree. Lists are oldest first. */
  importChat: v.strictObject({
    at: text,
    requests: v.array(v.object({ text, at: text })),
    edited: paths,
    commands: v.array(v.object({ ...ended, call: text, dir: text, at: text })),
    todos: v.optional(todos),
    message: v.optional(text),
  }),
};
