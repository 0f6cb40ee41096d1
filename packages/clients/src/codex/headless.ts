import * as v from "valibot";
import { failure, modelFlag, toolUse } from "../headless/parts.ts";
import type { Headless, HeadlessEvent } from "../headless/types.ts";
import { lenient, read, text } from "../transcripts/content.ts";

const SANDBOX = { read: "read-only", write: "workspace-write" };

const itemSchema = v.object({
  type: v.string(),
  text,
  command: text,
  query: text,
  tool: text,
  changes: lenient(v.array(v.object({ path: v.string() }))),
});
const lineSchema = v.object({
  type: v.string(),
  message: text,
  error: lenient(v.object({ message: text })),
  item: lenient(itemSchema),
});

function readItem(item: v.InferOutput<typeof itemSchema>): HeadlessEvent[] {
  if (item.type === "agent_message") return [{ kind: "text", text: item.text ?? "" }];
  if (item.type === "file_change") return (item.changes ?? []).map((change) => toolUse("edit", change));
  return item.type === "mcp_tool_call" || item.type === "web_search" ? [toolUse(item.tool ?? item.type, item)] : [];
}

function readLine(value: unknown): HeadlessEvent[] {
  const line = read(lineSchema, value);
  switch (line?.type) {
    // A command may complete after the final message, so it counts when it starts.
    case "item.started":
      return line.item?.type === "command_execution" ? [toolUse("shell", line.item)] : [];
    case "item.completed":
      return line.item ? readItem(line.item) : [];
    case "error":
      return [{ kind: "trouble", text: line.message ?? "" }];
    case "turn.failed":
      return [failure(line.error?.message)];
    case "turn.completed":
      return [{ kind: "end", text: "" }];
    default:
      return [];
  }
}

export const codexHeadless: Headless = {
  title: "Codex",
  programs: ["codex"],
  install: "with `npm install -g @openai/codex`",
  nesting: [
    "CODEX_THREAD_ID",
    "CODEX_SESSION_ID",
    "CODEX_TOOL_CALL_ID",
    "CODEX_CI",
    "CODEX_INTERNAL_ORIGINATOR_OVERRIDE",
  ],
  command: ({ prompt, access, model }) => ({
    // Without the third flag, Codex refuses a folder that is no git repository.
    args: ["exec", "--json", "--skip-git-repo-check", "--sandbox", SANDBOX[access], ...modelFlag(model), "-"],
    stdin: prompt,
  }),
  read: readLine,
};
