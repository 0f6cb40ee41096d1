import type { Happening } from "@agentpack/core";
import {
  answered,
  approved,
  commanded,
  edited,
  listed,
  read,
  type ToolCall,
  todoChanged,
} from "../happenings/build.ts";
import { type Fields, fields, list } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { type Change, together, withDiff } from "../happenings/patch.ts";

export const isShell = ({ name }: ToolCall): boolean => name === "Bash" || name === "PowerShell";
const isEdit = ({ name }: ToolCall): boolean => /^(?:Edit|Write|MultiEdit|NotebookEdit)$/.test(name);

function change(input: Fields, details: Fields): Change {
  const replaced = input.content === undefined ? undefined : details.originalFile;
  const edits = [input, ...list(input.edits).map(fields)].map((edit) => ({
    paths: [edit.file_path, edit.notebook_path],
    added: edit.new_string ?? edit.content ?? edit.new_source,
    removed: edit.old_string ?? replaced,
  }));
  const hunks = list(details.structuredPatch).map((hunk) => ["@@", ...list(fields(hunk).lines)].join("\n"));
  return withDiff(together(edits), hunks.join("\n"));
}

export function beforeTool(call: ToolCall): Happening | undefined {
  if (isShell(call)) return commanded(call.input.command, call.id);
  return isEdit(call) ? edited(true, call.id, change(call.input, {})) : ownToolCalled(call, true);
}

function answers({ id }: ToolCall, details: Fields): Happening | undefined {
  const [given, notes] = [fields(details.answers), fields(details.annotations)];
  const pairs = Object.keys({ ...given, ...notes }).map((question): [unknown, unknown[]] => [
    question,
    [given[question], fields(notes[question]).notes],
  ]);
  // The user may write a reply in place of choosing.
  return answered(id, [...pairs, [fields(list(details.questions)[0]).question, [details.response]]]);
}

/** A call that succeeded, other than a shell's. `details` is the tool's result as data, and `output` as text. */
export function afterTool(call: ToolCall, details: Fields, output = ""): Happening | undefined {
  const { id, name, input } = call;
  if (isEdit(call)) return edited(false, id, change(input, details));
  switch (name) {
    case "Read":
      return read(input.file_path);
    case "TodoWrite":
      return listed(id, input.todos, "content");
    case "TaskCreate":
      return todoChanged(id, fields(details.task).id ?? /#(\w+)/.exec(output)?.[1], input.subject, "pending");
    case "TaskUpdate":
      return details.success === false ? undefined : todoChanged(id, input.taskId, input.subject, input.status);
    case "ExitPlanMode":
      return approved(id, details.plan ?? input.plan);
    case "AskUserQuestion":
      return answers(call, details);
    default:
      return ownToolCalled(call, false);
  }
}
