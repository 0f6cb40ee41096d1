import type { Happening } from "@agentpack/core";
import { commanded, type ToolCall } from "./build.ts";
import { text } from "./fields.ts";

/** Matches the names that clients give the tools of our MCP server, whose own name begins with `agentpack`. */
export const OWN_TOOLS = ".*agentpack.*";

const COMMANDS: Record<string, string> = {
  load_context: "resume",
  resume: "resume",
  record_decision: "record decision",
  record_dead_end: "record dead-end",
  attach_evidence: "evidence add",
  record_source: "source add",
  source_status: "source status",
  checkpoint: "checkpoint",
  diff: "diff",
  replay: "replay",
  task: "task",
  claim: "claim",
  recall: "search",
  note: "note",
};

export const isOwnTool = (bareName: string): boolean => Object.hasOwn(COMMANDS, bareName);

/** A call of one of our MCP tools, as the command that it stands for. By it core tells which chat is calling. */
export function ownToolCalled({ id, name, input }: ToolCall, before: boolean): Happening | undefined {
  if (!name.includes("agentpack")) return undefined;
  const tool = Object.keys(COMMANDS).find(
    (known) => /[_-]/.test(name.at(-known.length - 1) ?? "") && name.endsWith(known),
  );
  if (!tool) return undefined;
  const action = tool === "task" ? /^[\w-]+$/.exec(text(input.action) ?? "")?.[0] : undefined;
  const command = ["agentpack", COMMANDS[tool], action].filter(Boolean).join(" ");
  return commanded(command, id, before ? undefined : { output: "" });
}
