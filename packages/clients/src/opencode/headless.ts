import * as v from "valibot";
import { failure, modelFlag, toolUse } from "../headless/parts.ts";
import type { Headless, HeadlessEvent } from "../headless/types.ts";
import { anything, lenient, read, text } from "../transcripts/content.ts";

// Its `plan` agent still runs shell commands, so the permissions are set instead.
const PERMISSION = { read: { edit: "deny", bash: "deny" }, write: { edit: "allow", bash: "deny" } };

const lineSchema = v.object({
  type: v.string(),
  part: lenient(v.object({ text, tool: text, state: lenient(v.object({ input: anything })) })),
  error: lenient(v.object({ name: text, data: lenient(v.object({ message: text })) })),
});

function readLine(value: unknown): HeadlessEvent[] {
  const line = read(lineSchema, value);
  switch (line?.type) {
    case "text":
      return [{ kind: "text", text: line.part?.text ?? "" }];
    case "tool_use":
      return [toolUse(line.part?.tool, line.part?.state?.input)];
    case "error":
      return [failure(line.error?.data?.message ?? line.error?.name)];
    // No event closes the run, so any step may be the last.
    case "step_finish":
      return [{ kind: "end", text: "" }];
    default:
      return [];
  }
}

export const opencodeHeadless: Headless = {
  title: "OpenCode",
  programs: ["opencode"],
  install: "with `npm install -g opencode-ai`",
  nesting: ["OPENCODE", "OPENCODE_PID"],
  command: ({ prompt, access, model }) => ({
    args: ["run", "--format", "json", ...modelFlag(model)],
    env: { OPENCODE_PERMISSION: JSON.stringify(PERMISSION[access]) },
    stdin: prompt,
  }),
  read: readLine,
};
