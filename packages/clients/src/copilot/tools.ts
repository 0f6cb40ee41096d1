import type { Happening } from "@agentpack/core";
import { commanded, edited, listed, read, toolCall } from "../happenings/build.ts";
import { type Fields, fields, list, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { type Change, patchChange, together } from "../happenings/patch.ts";
import { ending } from "./shell.ts";

// VS Code's names, then those of the Copilot CLI.
const SHELLS = /^(run_in_terminal|bash|powershell)$/i;
const READS = /^(read_file|view|read)$/i;
const EDITS =
  /^(create_file|(multi_)?replace_string_in_file|insert_edit_into_file|edit_notebook_file|editFiles|apply_patch|create|edit|write)$/i;

/** Fields come in snake case or in camel case. */
export const inSnakeCase = (payload: Fields): Fields =>
  Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value]),
  );

function change(input: Fields, given: unknown): Change {
  const named = [input, ...list(input.replacements), ...list(input.files)].map((entry) => {
    const edit = inSnakeCase(fields(entry));
    return {
      paths: [text(entry, edit.file_path, edit.path)],
      added: text(edit.new_string, edit.new_str, edit.content, edit.file_text, edit.code),
      removed: text(edit.old_string, edit.old_str),
    };
  });
  return together([...named, patchChange(input.input), patchChange(given)]);
}

export function tool(payload: Fields, before: boolean): Happening | undefined {
  const given = payload.tool_input ?? payload.tool_args;
  const call = toolCall(payload.tool_use_id, payload.tool_name, given);
  const { id, name, input } = call;
  if (SHELLS.test(name))
    return commanded(
      input.command,
      id,
      before ? undefined : ending(payload.tool_response, inSnakeCase(fields(payload.tool_result)), input),
    );
  if (EDITS.test(name)) return edited(before, id, change(input, given));
  if (before) return ownToolCalled(call, true);
  if (READS.test(name)) return read(change(input, undefined).paths[0]);
  if (name === "manage_todo_list") return listed(id, input.todoList, "title");
  return /^(?:TodoWrite|update_todo)$/.test(name)
    ? listed(id, checklist(input.todos), "content")
    : ownToolCalled(call, false);
}

/** The CLI's to-do list is a checklist in markdown. */
function checklist(todos: unknown): unknown {
  if (typeof todos !== "string") return todos;
  const items = todos.matchAll(/^[ \t]*[-*] \[(.)\] (.+)$/gm);
  return Array.from(items, ([, mark = "", content]) => ({
    content,
    status: /x/i.test(mark) ? "completed" : "pending",
  }));
}
