import { join } from "node:path";
import * as v from "valibot";
import type { Ran } from "../transcripts/commands.ts";
import { anything, lenient, read, text, textsOf, withoutElements } from "../transcripts/content.ts";
import { type Format, type Notes, remember } from "../transcripts/notes.ts";
import { absolute } from "../transcripts/paths.ts";

const command = lenient(v.union([v.string(), v.array(v.string())]));
const exitCode = lenient(v.pipe(v.number(), v.integer()));
const plan = lenient(v.array(v.object({ step: v.string(), status: text })));
const change = v.object({ path: text, move_path: text });
// Items, and the events that older versions wrote in their place, share their fields.
const fields = {
  type: text,
  id: text,
  call_id: text,
  cwd: text,
  status: text,
  success: lenient(v.boolean()),
  content: anything,
  message: anything,
  text,
  command,
  aggregated_output: text,
  exit_code: exitCode,
  changes: lenient(v.union([v.array(change), v.record(v.string(), change)])),
  plan,
};
const itemSchema = v.object(fields);
const lineSchema = v.object({
  type: v.picklist(["session_meta", "turn_context", "event_msg", "response_item", "compacted"]),
  timestamp: text,
  payload: v.object({
    ...fields,
    item: lenient(itemSchema),
    source: anything,
    name: text,
    arguments: text,
    output: anything,
  }),
});
const json = v.pipe(v.string(), v.parseJson());
const callArguments = v.pipe(json, v.object({ command, cmd: text, workdir: text, plan }));
const wrappedOutput = v.pipe(json, v.object({ output: v.string(), metadata: v.object({ exit_code: exitCode }) }));
const subagent = v.object({ subagent: v.unknown() });

type Item = v.InferOutput<typeof itemSchema>;
type Payload = v.InferOutput<typeof lineSchema>["payload"];

const SHELLS = /^(?:shell|shell_command|exec_command|container\.exec)$/;
const INJECTED =
  "environment_context|user_instructions|turn_aborted|user_shell_command|subagent_notification|skill|hook_prompt";

/** The line that the agent wrote, without the `bash -lc` that Codex puts around it. */
function commandLine(words: string | string[]): string {
  if (typeof words === "string") return words;
  const shell = /(?:^|[\\/])(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? "");
  if (shell && /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? "")) return words.at(-1) ?? "";
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

function typed(content: unknown): string {
  const parts = textsOf(content).map((part) => withoutElements(part, INJECTED));
  const whole = parts.filter((part) => !part.startsWith("# AGENTS.md instructions")).join("\n");
  // The editor extension puts the open files first.
  return whole.split("## My request for Codex:").at(-1) ?? "";
}

/** How a command ended, from what the model was told. Null if that does not show that it ran. */
function told(whole: string): (Partial<Ran> & { output: string }) | null {
  const wrapped = read(wrappedOutput, whole);
  if (wrapped) return { output: wrapped.output, exitCode: wrapped.metadata.exit_code };
  if (/^(?:Wall time: .*\n)?aborted/.test(whole)) return { output: "", interrupted: true };
  const divide = /^Output:\n?/m.exec(whole);
  if (!divide) return null;
  // Only the header counts: the command's own output may say anything.
  const header = whole.slice(0, divide.index);
  const output = whole.slice(divide.index + divide[0].length);
  const code = /^(?:Exit code:|Process exited with code) (-?\d{1,10})$/m.exec(header);
  if (code) return { output, exitCode: Number(code[1]) };
  return header.includes("Process running") ? { output, background: true } : { output };
}

function reader(notes: Notes): (line: unknown) => boolean {
  const waiting = new Map<string, { command?: string; dir: string }>();
  let dir = "";
  let last: { text: string; type: string | undefined } | undefined;

  const setPlan = (steps: Item["plan"]) =>
    steps && notes.plan(steps.map(({ step, status }) => ({ text: step, done: status === "completed" })));

  function request({ type, content, message }: Item): void {
    const words = typed(content ?? message).trim();
    // Some versions write each request twice, as an item and as an event.
    const twin = last?.text === words && last.type !== type;
    last = twin ? undefined : { text: words, type };
    if (!twin) notes.request(words);
  }

  function ran(item: Item): void {
    const call = item.call_id ?? item.id;
    if (!call || !item.command) return;
    waiting.delete(call);
    if (item.status === "declined") {
      notes.commands.remove(call);
      return;
    }
    const code = item.exit_code;
    // Codex gives -1 to a command that it ended itself.
    const end = code === undefined ? {} : code === -1 ? { interrupted: true } : { exitCode: code };
    notes.commands.add({
      call,
      command: commandLine(item.command),
      dir: absolute(dir, item.cwd ?? "."),
      at: notes.at,
      output: item.aggregated_output ?? "",
      ...(item.status === "in_progress" ? { background: true } : end),
    });
  }

  function changed({ changes = [], status = "completed", success }: Item): void {
    if (status !== "completed" || success === false) return;
    for (const [key, { path, move_path }] of Object.entries(changes)) {
      notes.edit(dir, Array.isArray(changes) ? (path ?? "") : key);
      notes.edit(dir, move_path ?? "");
    }
  }

  function event(item: Item): void {
    const { type } = item;
    if (type === "UserMessage" || type === "user_message") request(item);
    else if (type === "CommandExecution" || type === "exec_command_end") ran(item);
    else if (type === "FileChange" || type === "patch_apply_end") changed(item);
    else if (type === "plan_update") setPlan(item.plan);
    else if (type === "AgentMessage" || type === "agent_message") {
      notes.say(textsOf(item.content ?? item.message ?? item.text).join("\n"));
    }
  }

  /** The model's own calls and their results, which is all that older versions keep of commands and patches. */
  function exchange({ type, call_id: call, name = "", ...rest }: Payload): void {
    if (!call) return;
    if (!type?.endsWith("_output")) {
      const args = read(callArguments, rest.arguments);
      const words = args?.cmd ?? args?.command;
      const where = absolute(dir, args?.workdir ?? ".");
      if (name === "update_plan") setPlan(args?.plan);
      else if (name === "apply_patch" || words?.[0] === "apply_patch") remember(waiting, call, { dir: where });
      else if (SHELLS.test(name) && words) remember(waiting, call, { command: commandLine(words), dir: where });
      return;
    }
    const asked = waiting.get(call);
    if (!asked) return;
    waiting.delete(call);
    const whole = textsOf(rest.output).join("\n");
    const end = told(whole);
    const output = end?.output ?? whole;
    if (output.startsWith("Success. Updated the following files:")) {
      for (const [, path = ""] of output.matchAll(/^[AMD] (.+)$/gm)) notes.edit(asked.dir, path);
    } else if (asked.command && end && !notes.commands.has(call)) {
      notes.commands.add({ call, command: asked.command, dir: asked.dir, at: notes.at, ...end });
    }
  }

  return (value) => {
    const line = read(lineSchema, value);
    if (!line) return false;
    const { type, payload } = line;
    notes.clock(line.timestamp);
    // A forked chat repeats its parent's header after its own.
    if (type === "session_meta" && notes.cwd === undefined) {
      notes.chat = payload.id;
      notes.delegated = v.is(subagent, payload.source);
    }
    if ((type === "session_meta" || type === "turn_context") && payload.cwd) {
      dir = absolute(dir, payload.cwd);
      notes.cwd ??= dir;
    } else if (type === "compacted") notes.say(textsOf(payload.message).join("\n"));
    else if (type === "response_item") exchange(payload);
    else if (type === "event_msg") event((payload.type === "item_completed" && payload.item) || payload);
    return true;
  };
}

export const codexFormat: Format = {
  title: "Codex",
  folder: (env, home) => join(env.CODEX_HOME || join(home, ".codex"), "sessions"),
  depth: 3,
  reader,
};
