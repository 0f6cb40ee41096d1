import { readFileSync, statSync } from "node:fs";
import type { Happening } from "@agentpack/core";
import {
  answered,
  approved,
  commanded,
  type Ending,
  edited,
  listed,
  read,
  reported,
  requested,
  type ToolCall,
  todoChanged,
} from "../happenings/build.ts";
import { type Fields, fields, joined, list, text } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import type { Change } from "../happenings/patch.ts";

/** A tool's result: what the model was told, and whether the tool failed. */
interface Result {
  output: string;
  failed: boolean;
}

const MAX_PLAN = 1 << 20;

/** The lines that Gemini CLI puts after a command's output. */
const TRAILER = /^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/;

function ending(input: Fields, result: Result): Ending {
  const said = result.output
    .replace(/^\s*<untrusted_context>\s*/, "")
    .replace("</untrusted_context>", "")
    .trimEnd();
  const lines = said.split(/\r?\n/);
  const facts = new Map<string, string>();
  for (;;) {
    const [, name, value = ""] = TRAILER.exec(lines.at(-1) ?? "") ?? [];
    if (!name || facts.has(name)) break;
    if (value !== "(none)") facts.set(name, value);
    lines.pop();
  }
  const body = lines.join("\n");
  const code = facts.get("Exit Code") ?? "";
  // Success is told only by the lack of a code, so any sign of another form leaves the outcome unknown.
  const doubtful = /^(Exit Code|Signal): /m.test(body) || facts.has("Error") || facts.has("Signal") || result.failed;
  const passed = !code && said.startsWith("Output: ") && !doubtful;
  return {
    output: joined(body.replace(/^Output: (\(empty\)$)?/, ""), facts.get("Error")),
    exitCode: /^-?\d+$/.test(code) ? Number(code) : passed ? 0 : undefined,
    failed: facts.has("Error") || result.failed,
    interrupted: facts.has("Signal") || /^Command was (automatically )?cancelled/.test(said),
    background: input.is_background === true || /^Command (moved to|is running in) background/.test(said),
  };
}

const isEdit = ({ name }: ToolCall): boolean => name === "write_file" || name === "replace";

const change = ({ file_path, content, new_string, old_string }: Fields): Change => ({
  paths: [file_path],
  added: new_string ?? content,
  removed: old_string,
});

/** The folder that a call names, relative to the chat's. */
export const folderOf = ({ name, input }: ToolCall): string | undefined =>
  name === "run_shell_command" ? text(input.dir_path, input.directory) : undefined;

export function beforeTool(call: ToolCall): Happening | undefined {
  if (call.name === "run_shell_command") return commanded(call.input.command, call.id);
  return isEdit(call) ? edited(true, call.id, change(call.input)) : ownToolCalled(call, true);
}

/** The client keeps a plan in its own folder, and says only where. */
function planIn(output: string): string | undefined {
  const file = /^The approved implementation plan is stored at: (.+[\\/]plans[\\/].+\.md)$/m.exec(output)?.[1];
  try {
    const found = file ? statSync(file) : undefined;
    return file && found?.isFile() && found.size <= MAX_PLAN ? readFileSync(file, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

function planJudged({ id }: ToolCall, output: string): Happening | undefined {
  const rejected = "Plan rejected. User feedback:";
  if (!output.startsWith(rejected)) return approved(id, planIn(output));
  return requested(output.slice(rejected.length).split("\nThe plan is stored at:", 1)[0], "refusing");
}

export function afterTool(call: ToolCall, result: Result): Happening | undefined {
  const [{ id, name, input }, { output }] = [call, result];
  if (name === "run_shell_command") return commanded(input.command, id, ending(input, result));
  if (result.failed) return ownToolCalled(call, false);
  if (isEdit(call)) return edited(false, id, change(input));
  switch (name) {
    case "read_file":
      return read(text(input.file_path, input.absolute_path));
    case "write_todos":
      return listed(id, input.todos, "description");
    case "tracker_create_task":
      return todoChanged(id, /^Created task ([^:\s]+):/.exec(output)?.[1], input.title, "open");
    case "tracker_update_task":
      return todoChanged(id, input.id, input.title, input.status);
    case "exit_plan_mode":
      return planJudged(call, output);
    case "ask_user": {
      const given = fields(fields(output).answers);
      return answered(
        id,
        list(input.questions).map((asked, index) => [fields(asked).question, [given[index]]]),
      );
    }
    case "invoke_agent":
      return reported(input.agent_name, /^Result:\n([\s\S]*)/m.exec(output)?.[1]);
    default:
      return ownToolCalled(call, false);
  }
}
