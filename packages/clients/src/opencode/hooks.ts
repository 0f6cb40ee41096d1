import type { Happening } from "@agentpack/core";
import {
  answered,
  commanded,
  edited,
  failedBy,
  listed,
  read,
  reported,
  requested,
  started,
  stopped,
  toolCall,
  used,
  worded,
} from "../happenings/build.ts";
import { between, type Fields, fields, integer, joined, list, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { patchChange, together } from "../happenings/patch.ts";
import { carriedBy, type Dialect, type Kind, printed } from "../hooks/dialect.ts";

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
  const [{ id, name, input }, output] = [call, joined(payload.output)];
  if (name === "bash") {
    // A command that was aborted or timed out has a null code.
    const ending = { output, exitCode: integer(payload.exit), interrupted: payload.exit === null };
    return commanded(input.command, id, before ? undefined : ending);
  }
  if (/^(?:write|edit|multiedit|patch|apply_patch)$/.test(name)) {
    const edits = [input, ...list(input.edits).map(fields)].map(({ filePath, content, newString, oldString }) => ({
      paths: [filePath],
      added: newString ?? content,
      removed: oldString,
    }));
    return edited(before, id, together([...edits, patchChange(input.patchText)]));
  }
  if (before) return ownToolCalled(call, true);
  switch (name) {
    case "read":
      return read(input.filePath);
    case "todowrite":
      return listed(id, input.todos, "content");
    case "question":
      return answered(
        id,
        list(input.questions).map((asked, index) => [fields(asked).question, list(list(payload.answers)[index])]),
      );
    case "task":
      return reported(input.description, between(output, "<task_result>", "</task_result>") ?? output);
    default:
      return ownToolCalled(call, false) ?? used(call, output);
  }
}

function stop({ message, again, error }: Fields): Happening {
  if (!error) return stopped(message, again);
  const { name, data } = fields(error);
  const how =
    name === "MessageAbortedError" ? "interrupted" : failedBy([fields(data).statusCode, fields(data).message]);
  return stopped(undefined, again, how);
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
    dir: payload.tool === "bash" ? text(fields(payload.args).workdir) : undefined,
    happenings: [happened(payload)],
    carries: carriedBy(CARRIES, text(payload.event) ?? ""),
    collects: payload.event === "after",
    reply: printed,
  }),
};
