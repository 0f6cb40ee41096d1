import { join } from "node:path";
import { isObject } from "@agentpack/core/internal";
import * as v from "valibot";
import { answered, failedBy, requested, worded } from "../happenings/build.ts";
import { type Fields, fields, list, text } from "../happenings/fields.ts";
import { read, text as words } from "../transcripts/content.ts";
import type { Format } from "../transcripts/format.ts";
import type { Reading } from "../transcripts/reading.ts";
import { tool } from "./tools.ts";

const lineSchema = v.object({ type: v.string(), data: v.custom<Fields>(isObject), agentId: words });

function takeResult(reading: Reading, { toolCallId, result, success }: Fields): void {
  const id = text(toolCallId) ?? "";
  const { toolName, arguments: input } = fields(reading.calls.peek(id)[0]?.data);
  const content = text(fields(result).content);
  reading.calls.drop(id);
  if (toolName === "ask_user") {
    const answer = content?.replace(/^User (?:responded|selected): /, "");
    reading.emit(answered(id, [[fields(input).question, [answer]]]));
  } else if (success === true) {
    // Hooks are given no call's id, so none is given here.
    const told = tool({ tool_name: toolName, tool_args: input, tool_result: { text_result_for_llm: content } }, false);
    if (told?.type === "after-edit" || told?.type === "after-command") reading.emit(told);
  }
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
  if ((line.agentId || data.parentToolCallId) && !type.startsWith("tool.")) return true;
  reading.clock(raw.timestamp);
  if (type === "session.start") reading.chat = text(data.sessionId);
  else if (type === "session.resume") reading.position.working = false;
  else if (type === "user.message") takeUser(reading, data);
  else if (type === "abort") reading.stop("interrupted");
  else if (type === "session.error") reading.stop(failedBy(data));
  else if (type === "session.compaction_complete") reading.emit(worded("summary", data.summaryContent));
  else if (type === "tool.execution_complete") takeResult(reading, data);
  else if (type === "tool.execution_start") {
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
