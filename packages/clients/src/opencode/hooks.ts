import type { Happening } from "@agentpack/core";
import { requested, started, stopped, toolCall, worded } from "../happenings/build.ts";
import { type Fields, joined, text } from "../happenings/fields.ts";
import { carriedBy, type Dialect, type Kind, printed } from "../hooks/dialect.ts";
import { afterTool, beforeTool, endedBy, folderOf } from "./tools.ts";

const CARRIES: Record<string, Kind[]> = {
  start: ["context"],
  subagent: ["context"],
  prompt: ["context"],
  before: ["deny"],
  after: ["context"],
  stop: ["sendBack"],
};

function tool(payload: Fields, before: boolean): Happening | undefined {
  const call = toolCall(payload.callID, payload.tool, payload.args);
  return before ? beforeTool(call) : afterTool(call, joined(payload.output), payload);
}

function stop({ message, again, error }: Fields): Happening {
  return error ? stopped(undefined, again, endedBy(error)) : stopped(message, again);
}

function happened(payload: Fields): Happening | undefined {
  switch (payload.event) {
    case "start":
      return started(payload.source);
    case "subagent":
      return { type: "subagent-start" };
    case "prompt":
      return requested(payload.prompt, payload.working === true ? "working" : undefined);
    case "refusal":
      return requested(payload.feedback, "refusing");
    case "said":
    case "summary":
      return worded(payload.event, payload.text);
    case "before":
      return tool(payload, true);
    case "after":
      return tool(payload, false);
    case "stop":
      return stop(payload);
    default:
      return undefined;
  }
}

/** Both ends are ours: the payload comes from hooks/opencode-plugin.ts, which takes core's advice as it is. */
export const dialect: Dialect = {
  isParent: true,
  read: (payload) => ({
    chat: text(payload.sessionID),
    agent: text(payload.agent),
    cwd: text(payload.cwd),
    dir: folderOf(toolCall(undefined, payload.tool, payload.args)),
    happenings: [happened(payload)],
    carries: carriedBy(CARRIES, text(payload.event) ?? ""),
    collects: payload.event === "after",
    reply: printed,
  }),
};
