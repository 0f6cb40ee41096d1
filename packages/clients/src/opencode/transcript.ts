import { isObject } from "@agentpack/core/internal";
import * as v from "valibot";
import { requested, toolCall, used, worded } from "../happenings/build.ts";
import { type Fields, fields, integer, joined, list, text, textOf } from "../happenings/fields.ts";
import { anything, flag, read, text as words } from "../transcripts/content.ts";
import type { Format } from "../transcripts/format.ts";
import type { Reading } from "../transcripts/reading.ts";
import { afterTool, beforeTool, endedBy, FEEDBACK, folderOf } from "./tools.ts";

// OpenCode keeps its chats in a database, and its plugin tells all that a chat's record needs. This reads the document
// that `opencode export` prints, for a chat that had no plugin.

const headerSchema = v.object({ id: v.string(), directory: v.string(), parentID: words });
const messageSchema = v.object({
  role: v.picklist(["user", "assistant"]),
  summary: flag,
  finish: words,
  error: anything,
  parts: v.array(v.custom<Fields>(isObject)),
});

function isoTime(time: unknown): string | undefined {
  const date = new Date(integer(time) ?? Number.NaN);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

const wordsIn = ({ parts }: Fields): string =>
  textOf(list(parts).filter((part) => fields(part).type === "text" && !fields(part).synthetic));

function takeCall(reading: Reading, { callID, tool, state }: Fields): void {
  const { status, input, output, error, metadata, time } = fields(state);
  const call = toolCall(callID, tool, input);
  reading.goOn();
  reading.clock(isoTime(fields(time).end));
  if (status === "completed") reading.emit(afterTool(call, joined(output), fields(metadata)), folderOf(call));
  else if (status === "error") reading.emit(requested(FEEDBACK.exec(joined(error))?.[1], "refusing"));
  else {
    const before = beforeTool(call);
    reading.emit(before?.type === "before-command" ? before : used(call), folderOf(call));
  }
}

function take(reading: Reading, line: Fields): boolean {
  const message = read(messageSchema, line);
  if (!message) {
    const header = read(headerSchema, line);
    reading.chat ??= header?.id;
    reading.delegated ||= header?.parentID !== undefined;
    return header !== undefined;
  }
  reading.clock(line.timestamp);
  if (message.role === "user") {
    const request = requested(wordsIn(line));
    if (request) reading.beginTurn();
    reading.emit(request);
  } else if (message.summary) reading.emit(worded("summary", wordsIn(line)));
  else {
    reading.say(line);
    for (const part of message.parts) if (part.type === "tool") takeCall(reading, part);
    if (message.error) reading.stop(endedBy(message.error));
    else if (message.finish === "stop") reading.stop("finished");
  }
  return true;
}

export const format: Format = {
  title: "OpenCode",
  exportedBy: "opencode export",
  split(document) {
    const { info, messages } = fields(document);
    const { id, directory, parentID } = fields(info);
    const lines = list(messages).map((message) => {
      const { role, summary, finish, error, time } = fields(fields(message).info);
      return { role, summary, finish, error, timestamp: isoTime(fields(time).created), parts: fields(message).parts };
    });
    return [{ id, directory, parentID }, ...lines];
  },
  folderIn: ({ directory }) => text(directory),
  wordsIn,
  take,
};
