import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "@agentpack/core/internal";
import * as v from "valibot";
import { failedBy, requested, used, worded } from "../happenings/build.ts";
import { between, type Fields, fields, joined, list, text, textOf } from "../happenings/fields.ts";
import { anything, lenient, read, text as words } from "../transcripts/content.ts";
import type { Format } from "../transcripts/format.ts";
import type { Reading } from "../transcripts/reading.ts";
import { callsIn, wordsIn } from "./records.ts";
import { afterTool, beforeTool, folderOf } from "./tools.ts";

const headerSchema = v.object({ sessionId: v.string(), projectHash: v.string(), kind: words });
const messageSchema = v.object({
  id: v.string(),
  type: v.picklist(["user", "gemini", "info", "warning", "error"]),
  content: anything,
  displayContent: anything,
  toolCalls: lenient(v.array(v.unknown())),
});

/** What the client has the model answer to a summary. */
const AFTER_SUMMARY = "Got it. Thanks for the additional context!";

function takeCalls(reading: Reading, line: Fields): void {
  for (const call of callsIn(line)) {
    const { id, ended, record } = call;
    if (!id || !reading.isNew(`${id} ${ended}`)) continue;
    reading.goOn();
    reading.clock(record.timestamp);
    if (!ended) {
      reading.calls.add(id, reading.span);
      continue;
    }
    reading.calls.drop(id);
    const { output, error } = fields(fields(fields(list(record.result)[0]).functionResponse).response);
    const result = { output: joined(output, error), failed: record.status !== "success" };
    if (record.status === "cancelled") continue;
    reading.emit(afterTool(call, result) ?? (result.failed ? undefined : used(call, result.output)), folderOf(call));
  }
}

function takeUser(reading: Reading, content: unknown): void {
  const whole = textOf(content);
  const request = requested(content);
  if (request) {
    reading.beginTurn();
    reading.emit(request);
  } else reading.emit(worded("summary", between(whole, "<state_snapshot>", "</state_snapshot>")));
}

function take(reading: Reading, line: Fields): boolean {
  const message = read(messageSchema, line);
  if (!message) {
    const header = read(headerSchema, line);
    reading.chat ??= header?.sessionId;
    reading.delegated ||= header?.kind === "subagent";
    return header !== undefined || Object.keys(line).some((key) => /^\$(?:set|patch|rewindTo)$/.test(key));
  }
  const { id, type, content, displayContent } = message;
  const whole = wordsIn(line);
  if (whole && reading.isNew(id)) {
    reading.clock(line.timestamp);
    if (type === "user") takeUser(reading, displayContent ?? content);
    else if (type === "gemini" && whole !== AFTER_SUMMARY) reading.say(line);
    else if (type === "error" && whole.includes("API Error")) reading.stop(failedBy(whole));
    else if (type === "info" && whole === "Request cancelled.") reading.stop("interrupted");
  }
  takeCalls(reading, line);
  return true;
}

function atEnd(reading: Reading): void {
  for (const { lines, named } of reading.calls.untold()) {
    const call = callsIn(lines[0]).find(({ id }) => id && named(id));
    const before = call && beforeTool(call);
    if (call) reading.emit(before?.type === "before-command" ? before : used(call), folderOf(call));
  }
  // Nothing marks a turn's end, but a message's calls are written at once.
  reading.finishIfSaid();
}

/** No line names the project. A file beside the folder of its chats does. */
const projectOf = (file: string): string | undefined =>
  text(attempt(() => readFileSync(join(file, "..", "..", ".project_root"), "utf8").trim()));

export const format: Format = {
  title: "Gemini CLI",
  folder: (env, home) => join(env.GEMINI_CLI_HOME || home, ".gemini", "tmp"),
  depth: 2,
  files: /^session-.*\.jsonl?$/,
  // Older versions name a project's folder by a hash of its path.
  beganIn: (file, roots) => roots.find((root) => file.includes(createHash("sha256").update(root).digest("hex"))),
  split(document) {
    const { sessionId, projectHash, kind, messages } = fields(document);
    return [{ sessionId, projectHash, kind }, ...list(messages)];
  },
  folderIn: (line, file) => (text(line.projectHash) ? projectOf(file) : undefined),
  wordsIn,
  take,
  atEnd,
};
