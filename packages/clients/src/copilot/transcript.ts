import { join } from "node:path";
import * as v from "valibot";
import { answered, failedBy, requested, worded } from "../happenings/build.ts";
import { type Fields, fields, isFields, list, text } from "../happenings/fields.ts";
import { read, text as words } from "../transcripts/content.ts";
import type { Format } from "../transcripts/format.ts";
import type { Reading } from "../transcripts/reading.ts";

// Commands and edits are left to the hooks. The CLI gives those no call ids, so each would be stored twice.

const lineSchema = v.object({ type: v.string(), data: v.custom<Fields>(isFields), agentId: words });

function takeAnswer(reading: Reading, { toolCallId, result }: Fields): void {
  const id = text(toolCallId) ?? "";
  const { question } = fields(fields(reading.calls.peek(id)[0]?.data).arguments);
  const answer = text(fields(result).content)?.replace(/^User (?:responded|selected): /, "");
  reading.calls.drop(id);
  reading.emit(answered(id, [[question, [answer]]]));
}

function takeUser(reading: Reading, { content, source }: Fields): void {
  // Skills and other agents write as the user too.
  if ((source ?? "user") !== "user" || !requested(content)) return;
  const steers = reading.position.working;
  if (!steers) reading.beginTurn();
  reading.emit(requested(content, steers ? "working" : undefined));
}

function take(reading: Reading, raw: Fields): boolean {
  const line = read(lineSchema, raw);
  if (!line || !/^(?:abort$|\w+\.\w)/.test(line.type)) return false;
  const { type, data } = line;
  if (line.agentId || data.parentToolCallId) return true;
  reading.clock(raw.timestamp);
  if (type === "session.start") reading.chat = text(data.sessionId);
  else if (type === "session.resume") reading.position.working = false;
  else if (type === "user.message") takeUser(reading, data);
  else if (type === "abort") reading.stop("interrupted");
  else if (type === "session.error") reading.stop(failedBy(data));
  else if (type === "session.compaction_complete") reading.emit(worded("summary", data.summaryContent));
  else if (type === "tool.execution_complete") takeAnswer(reading, data);
  else if (type === "tool.execution_start" && data.toolName === "ask_user") {
    reading.calls.add(text(data.toolCallId) ?? "", reading.span);
  } else if (type === "assistant.message") {
    reading.say(raw);
    if (list(data.toolRequests).length > 0) reading.goOn();
    else if (data.phase !== "commentary") reading.finishIfSaid();
  }
  return true;
}

export const format: Format = {
  title: "Copilot",
  folder: (env, home) => join(env.COPILOT_HOME || join(home, ".copilot"), "session-state"),
  depth: 1,
  folderIn: ({ type, data }) => (type === "session.start" ? text(fields(fields(data).context).cwd) : undefined),
  wordsIn: ({ data }) => text(fields(data).content) ?? "",
  take,
};
