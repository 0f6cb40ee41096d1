import * as v from "valibot";
import { textsOf } from "../happenings/fields.ts";
import { failure, promptArgument, toolUse } from "../headless/parts.ts";
import type { Headless, HeadlessEvent } from "../headless/types.ts";
import { anything, lenient, read, text } from "../transcripts/content.ts";

const READ_ONLY = "\n\nThis run is read-only. Do not create, change or delete any file.";

const lineSchema = v.object({
  type: v.string(),
  subtype: text,
  message: lenient(v.object({ content: anything })),
  name: text,
  input: anything,
  is_error: lenient(v.boolean()),
  result: text,
  error: text,
});

function readLine(value: unknown): HeadlessEvent[] {
  const line = read(lineSchema, value);
  switch (line?.type) {
    case "assistant":
      return [{ kind: "text", text: textsOf(line.message?.content).join("") }];
    case "tool_call":
      return line.subtype === "started" ? [toolUse(line.name, line.input)] : [];
    case "result":
      if (line.is_error || line.subtype !== "success") return [failure(line.error ?? line.subtype)];
      return [{ kind: "end", text: line.result ?? "" }];
    default:
      return [];
  }
}

export const agnHeadless: Headless = {
  title: "agn",
  programs: ["agn"],
  install: "with `npm install -g @welluable/agn-cli`",
  nesting: [],
  command: ({ prompt, access, model }) => ({
    // agn has no permissions. It can only be asked not to write, and the caller must check.
    args: ["-p", "--output-format", "stream-json", promptArgument(access === "read" ? prompt + READ_ONLY : prompt)],
    env: model ? { AGN_MODEL: model } : undefined,
  }),
  read: readLine,
};
