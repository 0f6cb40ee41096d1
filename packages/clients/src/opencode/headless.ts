import { parse } from "jsonc-parser";
import * as v from "valibot";
import { failure, modelFlag, toolUse } from "../headless/parts.ts";
import type { Headless, HeadlessEvent, HeadlessJob } from "../headless/types.ts";
import { anything, lenient, read, text } from "../transcripts/content.ts";

const AGENT = "agentpack-stage";
// `task` starts a subagent, which has permissions of its own.
const PERMISSION = {
  read: { edit: "deny", bash: "deny", task: "deny" },
  write: { edit: "allow", bash: "deny", task: "deny" },
};

const configSchema = v.looseObject({ agent: lenient(v.record(v.string(), v.unknown())) });

/**
 * The user's inline settings, plus an agent of ours, whose rules come last and so win. The `plan` agent still runs
 * commands, and a settings file can outrank OPENCODE_PERMISSION.
 */
function inlineConfig({ access, env }: HeadlessJob): string {
  const own = read(configSchema, parse(env.OPENCODE_CONFIG_CONTENT ?? ""));
  const agent = { ...own?.agent, [AGENT]: { mode: "primary", permission: PERMISSION[access] } };
  return JSON.stringify({ ...own, agent });
}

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
  command: (job) => ({
    args: ["run", "--format", "json", "--agent", AGENT, ...modelFlag(job.model)],
    env: { OPENCODE_CONFIG_CONTENT: inlineConfig(job) },
    stdin: job.prompt,
  }),
  read: readLine,
};
