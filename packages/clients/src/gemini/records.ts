import { type ToolCall, toolCall } from "../happenings/build.ts";
import { type Fields, fields, list, textOf } from "../happenings/fields.ts";

/** The calls of a message, which is written again each time that one of them moves on. */
export function callsIn(line: Fields | undefined): (ToolCall & { ended: boolean; record: Fields })[] {
  return list(line?.toolCalls)
    .map(fields)
    .map((record) => ({
      ...toolCall(record.id, record.name, record.args),
      ended: record.status === "success" || record.status === "error" || record.status === "cancelled",
      record,
    }));
}

export function wordsIn({ content }: Fields): string {
  return textOf(Array.isArray(content) ? content.filter((part) => !fields(part).thought) : content);
}
