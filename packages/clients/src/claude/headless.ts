import * as v from "valibot";
import { failure, modelFlag, toolUse } from "../headless/parts.ts";
import type { Headless, HeadlessEvent } from "../headless/types.ts";
import { anything, lenient, read, text } from "../transcripts/content.ts";

const ACCESS = {
  read: ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob"],
  // Bash is offered but not granted: this mode lets it move and delete files in the project, which no other tool can.
  write: ["--permission-mode", "acceptEdits", "--tools", "Read,Grep,Glob,Edit,Write,NotebookEdit,Bash"],
};

const block = v.object({ type: text, text, name: text, input: anything });
const lineSchema = v.object({
  type: v.picklist(["assistant", "result"]),
  subtype: text,
  message: lenient(v.object({ content: v.array(block) })),
  is_error: lenient(v.boolean()),
  result: text,
  errors: lenient(v.array(v.string())),
});

function readLine(value: unknown): HeadlessEvent[] {
  const line = read(lineSchema, value);
  if (!line) return [];
  if (line.type === "result") {
    // An API error comes with the subtype `success`.
    const failed = line.is_error || line.subtype !== "success";
    if (failed) return [failure(line.result || line.errors?.join("\n") || line.subtype)];
    return [{ kind: "end", text: line.result ?? "" }];
  }
  return (line.message?.content ?? []).flatMap((part): HeadlessEvent[] => {
    if (part.type === "tool_use") return [toolUse(part.name, part.input)];
    return part.type === "text" && part.text ? [{ kind: "text", text: part.text }] : [];
  });
}

export const claudeHeadless: Headless = {
  title: "Claude Code",
  programs: ["claude"],
  install: "with `npm install -g @anthropic-ai/claude-code`",
  nesting: [
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_CHILD_NOTES_DIR",
    "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_MESSAGING_TOKEN",
    "CLAUDE_CODE_EXECPATH",
    "CLAUDE_PID",
    "AI_AGENT",
    "CLAUDE_ENV_FILE",
    "CLAUDE_PROJECT_DIR",
  ],
  command: ({ prompt, access, model }) => ({
    // `--tools` limits only the built-in tools, and an MCP server's may write anywhere.
    args: [
      "-p",
      "--output-format",
      "stream-json",
      "--verbose",
      ...ACCESS[access],
      "--strict-mcp-config",
      ...modelFlag(model),
    ],
    stdin: prompt,
  }),
  read: readLine,
};
