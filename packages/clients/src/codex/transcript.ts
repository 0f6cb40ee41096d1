import { join } from "node:path";
import type { TurnEnding } from "@agentpack/core";
import { isObject } from "@agentpack/core/internal";
import * as v from "valibot";
import { approved, failedBy, listed, reported, requested, worded } from "../happenings/build.ts";
import { between, type Fields, fields, text, textOf, textsOf } from "../happenings/fields.ts";
import { usersWords } from "../happenings/words.ts";
import { anything, read } from "../transcripts/content.ts";
import { digest } from "../transcripts/cursor.ts";
import type { Format } from "../transcripts/format.ts";
import type { Reading } from "../transcripts/reading.ts";
import { giveOpenCalls, giveRunning, takeExchange, takeExecution, takeFileChange } from "./calls.ts";

const lineSchema = v.object({ type: v.string(), payload: v.custom<Fields>(isObject), metadata: anything });

const APPROVAL = /^(?:Implement the plan\.|PLEASE IMPLEMENT THIS PLAN)/;
/** A part that is one element such as `<plugin_list>` is context that Codex added, whatever its name. */
const CONTEXT = /^<([a-z]+_\w+)[ >][\s\S]*<\/\1>$/;

/** Items, and the events that older versions wrote in their place, share their fields. */
function itemIn(line: Fields): Fields {
  const payload = fields(line.payload);
  return payload.type === "item_completed" ? fields(payload.item) : payload;
}

const contentOf = (item: Fields): unknown => item.content ?? item.message ?? item.text;

/**
 * A message is written as a response item, an event, an item, or several of these. Response items also carry what
 * Codex adds by itself, so they count only until the transcript shows that it has one of the others.
 */
function isFirstCopy({ position: { marks } }: Reading, role: string, kind: string, words: string): boolean {
  if (kind !== "message") marks[`${role}Events`] = "yes";
  else if (marks[`${role}Events`]) return false;
  const [last, ...kinds] = (marks.message ?? "").split(" ");
  const key = digest(role + words);
  const twin = last === key && !kinds.includes(kind);
  marks.message = [key, ...(twin ? kinds : []), kind].join(" ");
  return !twin;
}

function takeUser(reading: Reading, kind: string, content: unknown): void {
  const [words, { position }] = [usersWords(content), reading];
  if (!words || !isFirstCopy(reading, "user", kind, words)) return;
  const steers = position.working && position.marks.turn === "asked";
  if (!steers) reading.beginTurn();
  if (position.marks.turn) position.marks.turn = "asked";
  reading.emit(requested(content, steers ? "working" : undefined));
  if (APPROVAL.test(words)) reading.emit(approved(undefined, itemIn(reading.held("plan")).text));
  reading.release("plan");
}

function takeAgent(reading: Reading, kind: string, line: Fields): void {
  const words = format.wordsIn(line).trim();
  if (words && isFirstCopy(reading, "agent", kind, words)) reading.say(line);
}

function stop(reading: Reading, how: TurnEnding, message?: unknown): void {
  giveRunning(reading);
  reading.stop(how, text(message));
}

function takeEvent(reading: Reading, line: Fields): void {
  const item = itemIn(line);
  const type = text(item.type) ?? "";
  if (type === "UserMessage" || type === "user_message") takeUser(reading, type, contentOf(item));
  else if (type === "AgentMessage" || type === "agent_message") takeAgent(reading, type, line);
  else if (type === "CommandExecution" || type === "exec_command_end") takeExecution(reading, item);
  else if (type === "FileChange" || type === "patch_apply_end") takeFileChange(reading, item);
  else if (type === "plan_update") reading.emit(listed(undefined, item.plan, "step"));
  else if (type === "turn_aborted") stop(reading, "interrupted");
  else if (type === "error") stop(reading, failedBy(item));
  else if (type === "task_complete")
    stop(reading, item.error ? failedBy(item.error) : "finished", item.last_agent_message);
  else if (type === "Plan") {
    reading.say(line);
    reading.hold("plan");
  } else if (type === "task_started") {
    // A turn that is still open here was cut off, whatever its last words.
    reading.release("closing");
    reading.position.working = false;
    reading.position.marks.turn = "begun";
  }
}

function takeResponse(reading: Reading, line: Fields, metadata: unknown): void {
  const { type, role, content } = fields(line.payload);
  if (type !== "message") takeExchange(reading, line);
  else if (role === "assistant" && !fields(metadata).compaction_output) takeAgent(reading, type, line);
  else if (role === "user") {
    const notice = between(textOf(content), "<subagent_notification>", "</subagent_notification>");
    reading.emit(reported(undefined, fields(fields(notice).status).completed));
    const typed = textsOf(content).flatMap((part) => (CONTEXT.test(part.trim()) ? [] : [{ text: part }]));
    takeUser(reading, type, typed);
  }
}

function take(reading: Reading, raw: Fields): boolean {
  const line = read(lineSchema, raw);
  if (!line) return false;
  const { type, payload } = line;
  reading.clock(raw.timestamp);
  if (type === "event_msg") takeEvent(reading, raw);
  else if (type === "response_item") takeResponse(reading, raw, line.metadata);
  else if (type === "compacted") {
    reading.emit(worded("summary", textOf(payload.message).replace(/^Another language model started[^\n]*/, "")));
  } else if (type === "session_meta") {
    // A fork repeats its parent's header after its own.
    if (reading.position.marks.header) reading.parent ??= text(payload.id);
    else {
      reading.chat = text(payload.id);
      reading.parent = text(payload.forked_from_id);
      reading.delegated = "subagent" in fields(payload.source);
      reading.position.marks.header = "read";
    }
  }
  return true;
}

export const format: Format = {
  title: "Codex",
  folder: (env, home) => join(env.CODEX_HOME || join(home, ".codex"), "sessions"),
  depth: 3,
  files: /\.jsonl(?:\.zst)?$/,
  compresses: true,
  archive: "archived_sessions",
  chatVariable: "CODEX_THREAD_ID",
  folderIn: ({ type, payload }) =>
    type === "session_meta" || type === "turn_context" ? text(fields(payload).cwd) : undefined,
  wordsIn: (line) => textOf(contentOf(itemIn(line))),
  take,
  atEnd: giveOpenCalls,
};
