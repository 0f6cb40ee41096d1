import { tryJson } from "../../base/text/json.ts";
import type { HappeningOf } from "../../model/happenings.ts";

/** A call of one of the program's tools, as the model made it. */
export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/** What a call does. Paths and commands are relative to the folder that the pack was opened in. */
export type ToolUse =
  | { type: "command"; command: string }
  | { type: "edit"; paths: string[]; added?: string; removed?: string }
  | { type: "read"; paths: string[] }
  | { type: "other" };

/** How a call ended. A command's exit code is read from `output`, which may be text, an object or an error. */
export interface ToolResult {
  output: unknown;
  failed?: boolean;
}

// Every word of the name must be one of these: `docker_exec` and `ssh` run on other files than ours.
const SHELL = /^(?:(?:run|exec|execute|local|shell|bash|sh|terminal|command|cmd|tool) ?)+$/;
const EDITS = /\b(?:write|edit|create|replace|insert|append|update|patch|delete|remove|move|rename)\b/;
const READS = /\b(?:read|view|cat|open)\b/;
const SAYS_CODE = /^\W*(?:\w+ ){0,3}exit(?:ed with)?[ _]?(?:code|status)[^\w-]{0,3}(-?\d+)\W*$/i;

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase();

const textsIn = (fields: Record<string, unknown>, names: string): string[] =>
  names.split(" ").flatMap((name) => (typeof fields[name] === "string" && fields[name] ? [fields[name]] : []));

/** Goes by the names that tools and their arguments usually have. */
export function usualUse({ name, input }: ToolCall): ToolUse {
  const [command] = textsIn(input, "command cmd");
  if (command && SHELL.test(wordsOf(name))) {
    const [dir] = textsIn(input, "cwd workdir dir directory working_directory workingDirectory");
    return { type: "command", command: dir ? `cd '${dir.replaceAll("'", "'\\''")}' && ${command}` : command };
  }
  const paths = textsIn(input, "path file_path filePath file filename old_path new_path source destination");
  // One editor tool may serve for everything, with the verb as its `command`.
  const verb = [command, name].map((text) => wordsOf(text ?? "")).find((text) => EDITS.test(text) || READS.test(text));
  if (paths.length === 0 || !verb) return { type: "other" };
  if (!EDITS.test(verb)) return { type: "read", paths };
  const [added] = textsIn(input, "new_string new_str newText content file_text text");
  return { type: "edit", paths, added, removed: textsIn(input, "old_string old_str oldText")[0] };
}

/** The fields of an object, or of one that is given as JSON. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  if (typeof value !== "string") return typeof value === "object" && value ? (value as Record<string, unknown>) : {};
  return (value.startsWith("{") && (tryJson(value) as Record<string, unknown>)) || {};
}

export function textOf(output: unknown): string {
  if (Array.isArray(output)) return output.map(textOf).join("\n");
  const fields = fieldsOf(output);
  const streams = textsIn(fields, "stdout stderr output text");
  return (streams.length > 0 ? streams : typeof output === "string" ? [output] : textsIn(fields, "message")).join("\n");
}

/** A command whose tool failed, or that was killed, never reads as a pass. */
export function endingOf({ output, failed }: ToolResult): Omit<HappeningOf<"after-command">, "type" | "command"> {
  const [fields, text] = [fieldsOf(output), textOf(output)];
  const given = ["exitCode", "exit_code", "returncode", "code", "status"].map((name) => fields[name]);
  const lines = text.trim().split("\n");
  const said = [lines[0], lines.at(-1)].flatMap((line) => SAYS_CODE.exec(line?.slice(0, 80) ?? "")?.[1] ?? []);
  const code = given.find((one) => typeof one === "number") ?? said.map(Number).find(Boolean) ?? said.map(Number)[0];
  const interrupted = Boolean(given.includes(null) || fields.signal || fields.killed || fields.timedOut);
  return { output: text, exitCode: code || (failed || interrupted ? undefined : code), failed, interrupted };
}
