import { commanded, type Ending, edited, type ToolCall, toolCall, used } from "../happenings/build.ts";
import { type Fields, fields, integer, list, text, textOf } from "../happenings/fields.ts";
import { ownToolCalled } from "../happenings/own-tools.ts";
import { type Change, changedLines, patchChange, together, withDiff } from "../happenings/patch.ts";
import type { Reading } from "../transcripts/reading.ts";
import { afterTool } from "./tools.ts";

// A transcript has the model's calls with what it was told of each. Most versions also write an item for each command
// and patch, which is more exact and comes first.

const SHELLS = /^(?:shell|shell_command|exec_command|container\.exec)$/;
/** These only wrap, or wait for, calls that are written too. */
const WRAPPERS = /^(?:exec|wait|write_stdin)$/;

/** The line that the agent wrote, without the `bash -lc` that Codex puts around it. */
function commandLine(given: unknown): string | undefined {
  if (!Array.isArray(given)) return text(given);
  const words = given.filter((word) => typeof word === "string");
  const shell = /(?:^|[\\/])(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? "");
  if (shell && /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? "")) return words.at(-1);
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

function callIn(line: Fields | undefined): ToolCall & { command?: string; patch?: Change; dir?: string } {
  const { call_id, namespace, name, arguments: args, input: freeForm } = fields(line?.payload);
  const call = toolCall(call_id, [text(namespace), text(name)].filter(Boolean).join("__"), args);
  const [words, dir] = [call.input.cmd ?? call.input.command, text(call.input.workdir)];
  if (call.name === "apply_patch") return { ...call, dir, patch: patchChange(text(freeForm, call.input.input)) };
  if (list(words)[0] === "apply_patch") return { ...call, dir, patch: patchChange(list(words)[1]) };
  return SHELLS.test(call.name) ? { ...call, dir, command: commandLine(words) } : call;
}

const outputIn = (line: Fields | undefined): string => textOf(fields(line?.payload).output);

/** How a command ended, from what the model was told. Undefined if that does not show that it ran. */
function told(whole: string): (Ending & { session?: string }) | undefined {
  const { output: wrapped, metadata } = whole.startsWith("{") ? fields(whole) : ({} as Fields);
  if (typeof wrapped === "string") return { output: wrapped, exitCode: integer(fields(metadata).exit_code) };
  if (/^(?:Wall time: .*\n)?aborted/.test(whole)) return { output: "", interrupted: true };
  const divide = /^Output:\n?/m.exec(whole);
  if (!divide) return undefined;
  // Only the header counts: the command's own output may say anything.
  const header = whole.slice(0, divide.index);
  const output = whole.slice(divide.index + divide[0].length);
  const code = /^(?:Exit code:|Process exited with code) (-?\d{1,10})$/m.exec(header);
  if (code) return { output, exitCode: Number(code[1]) };
  return { output, session: /^Process running with session ID (\d+)/m.exec(header)?.[1] };
}

/** Gives a command, from its call and each piece of its output. */
function giveCommand(reading: Reading, [first, ...pieces]: Fields[]): void {
  const { id, command, dir } = callIn(first);
  const endings = pieces.map((piece) => told(outputIn(piece)));
  const last = endings.at(-1);
  const output = endings.map((ending) => ending?.output ?? "").join("");
  if (last) reading.emit(commanded(command, id, { ...last, output, background: last.session !== undefined }), dir);
}

/** A command that outlasts its call stays open, and later calls fetch the rest of its output. */
function takePiece(reading: Reading, id: string, line: Fields): void {
  if (told(outputIn(line))?.session) reading.calls.add(id, reading.span);
  else {
    giveCommand(reading, [...reading.calls.peek(id), line]);
    reading.calls.drop(id);
  }
}

function takeOutput(reading: Reading, id: string, line: Fields): void {
  const [first] = reading.calls.peek(id);
  if (!first) return;
  const [call, output] = [callIn(first), outputIn(line)];
  if (call.command) {
    takePiece(reading, id, line);
    return;
  }
  reading.calls.drop(id);
  if (call.patch) {
    const done = (told(output)?.output ?? output).startsWith("Success. Updated the following files:");
    const paths = Array.from((told(output)?.output ?? output).matchAll(/^[AMD] (.+)$/gm), ([, path]) => path);
    if (done) reading.emit(edited(false, id, { ...call.patch, paths: [...call.patch.paths, ...paths] }), call.dir);
  } else if (call.name === "write_stdin") {
    const session = String(integer(call.input.session_id));
    const running = reading.calls.all().find(({ lines }) => told(outputIn(lines[1]))?.session === session);
    const owner = callIn(running?.lines[0]).id;
    if (owner && told(output)) takePiece(reading, owner, line);
  } else if (!WRAPPERS.test(call.name)) {
    reading.emit(afterTool(call, output) ?? used(call, told(output)?.output ?? output));
  }
}

/** A response item that is a call or its output. */
export function takeExchange(reading: Reading, line: Fields): void {
  const { type, call_id } = fields(line.payload);
  const id = text(call_id);
  if (!id) return;
  if (type === "function_call_output" || type === "custom_tool_call_output") takeOutput(reading, id, line);
  else if (type === "function_call" || type === "custom_tool_call") {
    reading.calls.add(id, reading.span);
    reading.goOn();
  }
}

export function takeExecution(reading: Reading, item: Fields): void {
  const id = text(item.call_id, item.id);
  if (!id || item.status === "in_progress") return;
  reading.calls.drop(id);
  if (item.status === "declined") return;
  const code = integer(item.exit_code);
  // Codex gives -1 to a command that it ended itself.
  const end = code === -1 ? { interrupted: true } : { exitCode: code };
  const ending = { output: text(item.aggregated_output) ?? "", ...end };
  reading.emit(commanded(commandLine(item.command), id, ending), text(item.cwd));
}

export function takeFileChange(reading: Reading, item: Fields): void {
  const id = text(item.call_id, item.id);
  if (id) reading.calls.drop(id);
  if ((item.status ?? "completed") !== "completed" || item.success === false) return;
  const named = Array.isArray(item.changes)
    ? item.changes.map(fields).map((change) => [change.path, change] as const)
    : Object.entries(fields(item.changes));
  const changes = named.map(([path, change]): Change => {
    const { type, content, unified_diff, move_path } = fields(change);
    const whole = type === "delete" ? { removed: content } : { added: content };
    const diff = text(unified_diff) ?? text(content)?.replace(/^/gm, type === "delete" ? "-" : "+");
    return withDiff(
      { paths: [path, move_path], ...(unified_diff ? changedLines(unified_diff) : whole) },
      diff,
      move_path,
    );
  });
  reading.emit(edited(false, id, together(changes)));
}

/** Commands that still run when their turn ends were left in the background. */
export function giveRunning(reading: Reading): void {
  for (const { lines } of reading.calls.all()) giveCommand(reading, lines);
  reading.calls.clear();
}

export function giveOpenCalls(reading: Reading): void {
  for (const { lines } of reading.calls.untold()) {
    const call = callIn(lines[0]);
    const input = call.patch ? { path: call.patch.paths[0] } : call.input;
    const other = WRAPPERS.test(call.name) ? undefined : (ownToolCalled(call, true) ?? used({ ...call, input }));
    reading.emit(commanded(call.command, call.id) ?? other, call.dir);
  }
}
