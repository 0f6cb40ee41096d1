import * as v from "valibot";
import { textsOf } from "../happenings/fields.ts";
import { failure, modelFlag, promptArgument, toolUse } from "../headless/parts.ts";
import type { Headless, HeadlessEvent } from "../headless/types.ts";
import { anything, lenient, read, text } from "../transcripts/content.ts";

// Print mode edits the workspace, and rejects what would need approval. `--force` would approve every command.
const ACCESS = { read: ["--mode", "ask"], write: [] };

const call = v.object({ name: text, args: anything });
const lineSchema = v.object({
  type: v.string(),
  subtype: text,
  message: lenient(v.object({ content: anything })),
  tool_call: lenient(v.record(v.string(), v.unknown())),
  is_error: lenient(v.boolean()),
  result: text,
});

function readLine(value: unknown): HeadlessEvent[] {
  const line = read(lineSchema, value);
  switch (line?.type) {
    case "assistant":
      return [{ kind: "text", text: textsOf(line.message?.content).join("") }];
    case "tool_call": {
      if (line.subtype !== "started") return [];
      const [key, body] = Object.entries(line.tool_call ?? {})[0] ?? [];
      const used = read(call, body);
      return [toolUse(used?.name ?? key?.replace(/ToolCall$/, ""), used?.args)];
    }
    // The text of a result joins every message of the run, so it is not the final one.
    case "result":
      return [line.is_error || line.subtype !== "success" ? failure(line.result) : { kind: "end", text: "" }];
    default:
      return [];
  }
}

export const cursorHeadless: Headless = {
  title: "Cursor",
  // Other products also install a program named `agent`.
  programs: ["cursor-agent", "agent"],
  install: "from https://cursor.com/cli",
  nesting: ["CURSOR_AGENT", "CURSOR_PROJECT_DIR"],
  command: ({ prompt, access, model }) => ({
    args: [
      "-p",
      "--output-format",
      "stream-json",
      "--trust",
      ...ACCESS[access],
      ...modelFlag(model),
      promptArgument(prompt),
    ],
  }),
  read: readLine,
};
