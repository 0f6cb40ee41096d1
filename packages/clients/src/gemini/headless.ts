import { join } from "node:path";
import * as v from "valibot";
import { failure, modelFlag, toolUse } from "../headless/parts.ts";
import type { Headless, HeadlessEvent } from "../headless/types.ts";
import { anything, lenient, read, text } from "../transcripts/content.ts";

const MODE = { read: "plan", write: "auto_edit" };

// With no terminal, the model may leave plan mode unasked, and every tool is approved from then on.
const POLICY = `[[rule]]
toolName = ["enter_plan_mode", "exit_plan_mode"]
decision = "deny"
priority = 999
denyMessage = "The mode is fixed for this run. Give your answer as a message."
`;

const lineSchema = v.object({
  type: v.string(),
  role: text,
  content: text,
  tool_name: text,
  parameters: anything,
  status: text,
  message: text,
  error: lenient(v.object({ message: text })),
});

function readLine(value: unknown): HeadlessEvent[] {
  const line = read(lineSchema, value);
  switch (line?.type) {
    case "message":
      return line.role === "assistant" ? [{ kind: "delta", text: line.content ?? "" }] : [];
    case "tool_use":
      return [toolUse(line.tool_name, line.parameters)];
    case "error":
      return [{ kind: "trouble", text: line.message ?? "" }];
    case "result":
      return [line.status === "success" ? { kind: "end", text: "" } : failure(line.error?.message)];
    default:
      return [];
  }
}

export const geminiHeadless: Headless = {
  title: "Gemini CLI",
  programs: ["gemini"],
  install: "with `npm install -g @google/gemini-cli`",
  nesting: [
    "GEMINI_CLI",
    "GEMINI_CLI_NO_RELAUNCH",
    "GEMINI_CLI_IDE_SERVER_PORT",
    "GEMINI_CLI_IDE_WORKSPACE_PATH",
    "GEMINI_PROJECT_DIR",
    "GEMINI_SESSION_ID",
  ],
  command({ prompt, access, model, scratch }) {
    const policy = join(scratch, "policy.toml");
    // Gemini refuses a folder that nobody trusted, as a new worktree is. `--skip-trust` approves no tool.
    const limits = ["--skip-trust", "--approval-mode", MODE[access], `--admin-policy=${policy}`];
    return {
      args: ["--output-format", "stream-json", ...limits, ...modelFlag(model)],
      stdin: prompt,
      files: { [policy]: POLICY },
    };
  },
  read: readLine,
};
