import type { Happening, TurnEnding } from "@agentpack/core";
import {
  answered,
  commanded,
  edited,
  failedBy,
  listed,
  read,
  reported,
  type ToolCall,
  used,
} from "../happenings/build.ts";
import { between, type Fields, fields, integer, list, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { type Change, patchChange, together, withDiff } from "../happenings/patch.ts";

/** The error of a call that the user refused. Its group is what they typed. */
export const FEEDBACK: RegExp = /^(?:Error: )?The user rejected permission .*? with the following feedback: (.+)$/s;

const isEdit = ({ name }: ToolCall): boolean => /^(?:write|edit|multiedit|patch|apply_patch)$/.test(name);

function change(input: Fields): Change {
  const edits = [input, ...list(input.edits).map(fields)].map(({ filePath, content, newString, oldString }) => ({
    paths: [filePath],
    added: newString ?? content,
    removed: oldString,
  }));
  return together([...edits, patchChange(input.patchText)]);
}

/** The folder that a call names, relative to the chat's. */
export const folderOf = ({ name, input }: ToolCall): string | undefined =>
  name === "bash" ? text(input.workdir) : undefined;

export function beforeTool(call: ToolCall): Happening | undefined {
  if (call.name === "bash") return commanded(call.input.command, call.id);
  return isEdit(call) ? edited(true, call.id, change(call.input)) : ownToolCalled(call, true);
}

/** A call that has succeeded, with the metadata of its result. */
export function afterTool(call: ToolCall, output: string, { exit, answers, diff }: Fields): Happening | undefined {
  const { id, name, input } = call;
  if (isEdit(call)) return edited(false, id, withDiff(change(input), diff));
  switch (name) {
    case "bash":
      // A command that was aborted or timed out has a null code.
      return commanded(input.command, id, { output, exitCode: integer(exit), interrupted: exit === null });
    case "read":
      return read(input.filePath);
    case "todowrite":
      return listed(id, input.todos, "content");
    case "question":
      return answered(
        id,
        list(input.questions).map((asked, index) => [fields(asked).question, list(list(answers)[index])]),
      );
    case "task":
      return reported(input.description, between(output, "<task_result>", "</task_result>") ?? output);
    default:
      return ownToolCalled(call, false) ?? used(call, output);
  }
}

/** How a turn ended whose message has this error. */
export function endedBy(error: unknown): TurnEnding {
  const { name, data } = fields(error);
  return name === "MessageAbortedError" ? "interrupted" : failedBy([fields(data).statusCode, fields(data).message]);
}
