import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as v from "valibot";
import { failedBy, reported, type ToolCall, toolCall, used } from "../happenings/build.ts";
import { between, type Fields, fields, list, text, textOf } from "../happenings/fields.ts";
import { anything, flag, lenient, read, text as words } from "../transcripts/content.ts";
import type { Format } from "../transcripts/format.ts";
import { allPages } from "../transcripts/read.ts";
import type { Reading } from "../transcripts/reading.ts";
import { prompted, summarised } from "./messages.ts";
import { dequeued, giveWaiting, queueChanged, queuedPromptGiven } from "./queue.ts";
import { resulted } from "./results.ts";
import { beforeTool } from "./tools.ts";

const origin = lenient(v.object({ kind: v.string() }));
const lineSchema = v.object({
  type: v.string(),
  subtype: words,
  sessionId: words,
  forkedFrom: lenient(v.object({ sessionId: words })),
  forkedFromSessionId: words,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  error: anything,
  origin,
  message: lenient(v.object({ model: words, content: anything, stop_reason: words })),
  attachment: lenient(v.object({ type: words, prompt: anything, commandMode: words, isMeta: flag, origin })),
  toolUseResult: anything,
});
const resultSchema = v.object({
  type: v.literal("tool_result"),
  tool_use_id: v.string(),
  content: anything,
  is_error: flag,
});

type Line = v.InferOutput<typeof lineSchema>;

/** Lines with no `sessionId`. Any line that has one is the client's, whatever its type. */
const BOOKKEEPING = /^(?:system|summary|attachment|progress|queue-operation|file-history-.*|api-request.*)$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

const byPerson = (from: Pick<Line, "isMeta" | "origin">) => !from.isMeta && (from.origin?.kind ?? "human") === "human";

/** Some versions repeat each line of a subagent inside a line of progress. */
function unwrapped(line: Fields | undefined): Fields {
  const { type, message } = fields(line?.data);
  return type === "agent_progress" ? { ...fields(message), isSidechain: true } : (line ?? {});
}

function callsIn(line: Fields | undefined): ToolCall[] {
  const blocks = list(fields(unwrapped(line).message).content).map(fields);
  return blocks.flatMap(({ type, id, name, input }) => (type === "tool_use" ? [toolCall(id, name, input)] : []));
}

function subagentFile(reading: Reading, id: unknown): string | undefined {
  if (typeof id !== "string" || !/^[\w-]+$/.test(id)) return undefined;
  const file = join(reading.file.replace(/\.jsonl$/, ""), "subagents", `agent-${id}.jsonl`);
  return existsSync(file) ? file : undefined;
}

/** A subagent's edits and commands are the chat's work, but are written to a file of their own. */
function includeSubagent(reading: Reading, id: unknown): void {
  const file = subagentFile(reading, id);
  if (!file) return;
  const { borrowed } = reading;
  for (const page of allPages(format, reading.root, file)) {
    for (const past of page.happenings) reading.happenings.push(past);
    reading.borrowed = borrowed + page.position.offset;
  }
}

function takeResults(reading: Reading, line: Line): boolean {
  const results = list(line.message?.content).flatMap((block) => read(resultSchema, block) ?? []);
  const details = fields(line.toolUseResult);
  for (const { tool_use_id: id, content, is_error: failed } of results) {
    const call = callsIn(reading.calls.peek(id)[0]).find((one) => one.id === id);
    reading.calls.drop(id);
    const happening = call && resulted(call, { output: textOf(content), failed, details });
    if (happening?.type === "subagent-result" && !line.isSidechain) includeSubagent(reading, details.agentId);
    if (!line.isSidechain || happening?.type.startsWith("after-")) reading.emit(happening);
  }
  return results.length > 0;
}

/** The end of a background task. Only a subagent's has a result. */
function takeNotification(reading: Reading, whole: string): void {
  const result = between(whole, "<result>", "</result>");
  const id = /<task-id>([^<]*)/.exec(whole)?.[1];
  if (!whole.startsWith("<task-notification>") || !result || !reading.isNew(`${id} ${result}`)) return;
  includeSubagent(reading, id);
  reading.emit(reported(/<summary>Agent "([^\n<]*)"/.exec(whole)?.[1], result));
}

function takeUser(reading: Reading, line: Line): void {
  const content = line.message?.content;
  if (takeResults(reading, line) || line.isSidechain) return;
  const whole = textOf(content);
  if (line.isCompactSummary) reading.emit(summarised(content));
  else if (whole.startsWith("[Request interrupted by user")) reading.stop("interrupted");
  else if (whole.startsWith("<task-notification>")) takeNotification(reading, whole);
  else if (byPerson(line)) {
    const happenings = prompted(content);
    if (!happenings[0]) return;
    dequeued(reading, content);
    reading.beginTurn();
    for (const happening of happenings) reading.emit(happening);
  }
}

function takeAssistant(reading: Reading, line: Line, raw: Fields): void {
  const calls = callsIn(raw);
  for (const { id } of calls) if (id) reading.calls.add(id, reading.span);
  if (line.isSidechain) return;
  // "You've hit your limit" is the client's notice, not the agent's last word.
  if (line.isApiErrorMessage) reading.stop(failedBy([line.error, line.message?.content]));
  if (line.isApiErrorMessage || line.message?.model === "<synthetic>") return;
  reading.say(raw);
  if (calls.length > 0) reading.goOn();
  else if (line.message?.stop_reason === "end_turn") reading.finishIfSaid();
}

/** A fork starts with copies of its parent's lines, which name the parent in one way or another. */
function identify(reading: Reading, { sessionId, forkedFrom, forkedFromSessionId }: Line): void {
  if (!sessionId) return;
  const name = basename(reading.file, ".jsonl");
  const own = UUID.test(name) ? name : sessionId;
  const others = [forkedFrom?.sessionId, forkedFromSessionId, sessionId, reading.chat];
  reading.parent = others.find((id) => id && id !== own) ?? reading.parent;
  reading.chat = own;
}

function take(reading: Reading, raw: Fields): boolean {
  // The subagent's own file comes first, but a transcript is often copied without it.
  const repeated = raw.type === "progress" && !subagentFile(reading, fields(raw.data).agentId);
  const line = (repeated && read(lineSchema, unwrapped(raw))) || read(lineSchema, raw);
  if (!line) return false;
  const { type, attachment } = line;
  const spoken = (type === "user" || type === "assistant") && line.message;
  if (!spoken && !line.sessionId && !BOOKKEEPING.test(type)) return false;
  reading.clock(raw.timestamp);
  if (!line.isSidechain) identify(reading, line);
  if (spoken && type === "user") takeUser(reading, line);
  else if (spoken) takeAssistant(reading, line, raw);
  else if (line.isSidechain) return true;
  else if (type === "system" && /^(?:turn_duration|stop_hook_summary)$/.test(line.subtype ?? ""))
    reading.stop("finished");
  else if (type === "queue-operation") {
    takeNotification(reading, textOf(raw.content));
    queueChanged(reading, raw);
  } else if (attachment?.type === "queued_command") {
    takeNotification(reading, textOf(attachment.prompt));
    const typed = (attachment.commandMode ?? "prompt") === "prompt" && byPerson(attachment);
    if (typed) queuedPromptGiven(reading, attachment.prompt);
  }
  return true;
}

function atEnd(reading: Reading): void {
  for (const { lines, named } of reading.calls.untold()) {
    const call = callsIn(lines[0]).find(({ id }) => id && named(id));
    if (!call || unwrapped(lines[0]).isSidechain) continue;
    const before = beforeTool(call);
    reading.emit(before?.type === "before-command" ? before : used(call));
  }
  giveWaiting(reading);
}

export const format: Format = {
  title: "Claude Code",
  folder: (env, home) => join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "projects"),
  depth: 1,
  chatVariable: "CLAUDE_CODE_SESSION_ID",
  folderIn: (line) => (text(line.type) ? text(line.cwd) : undefined),
  wordsIn: (line) => textOf(fields(line.message).content),
  take,
  atEnd,
};
