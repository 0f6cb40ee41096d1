import { join } from "node:path";
import * as v from "valibot";
import type { Ran } from "../transcripts/commands.ts";
import { anything, lenient, read, text, textsOf, withoutElements } from "../transcripts/content.ts";
import { type Format, type Notes, remember, type Todo } from "../transcripts/notes.ts";

const flag = lenient(v.boolean());
const origin = lenient(v.object({ kind: v.string() }));
const details = v.object({
  interrupted: flag,
  backgroundTaskId: text,
  returnCodeInterpretation: text,
  success: flag,
  task: lenient(v.object({ id: text })),
});
const lineSchema = v.object({
  type: v.string(),
  sessionId: text,
  cwd: text,
  timestamp: text,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  origin,
  message: lenient(v.object({ model: text, content: anything })),
  attachment: lenient(v.object({ type: text, prompt: anything, commandMode: text, isMeta: flag, origin })),
  toolUseResult: lenient(details),
});
const toolUse = v.object({
  type: v.literal("tool_use"),
  id: v.string(),
  name: v.string(),
  input: v.object({
    command: text,
    run_in_background: flag,
    file_path: text,
    notebook_path: text,
    todos: lenient(v.array(v.object({ content: v.string(), status: text }))),
    subject: text,
    taskId: text,
    status: text,
  }),
});
const toolResult = v.object({
  type: v.literal("tool_result"),
  tool_use_id: v.string(),
  content: anything,
  is_error: flag,
});

type Call = v.InferOutput<typeof toolUse>;
type Details = Partial<v.InferOutput<typeof details>>;

const EDITS = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/;
const BOOKKEEPING = /^(?:system|summary|attachment|progress|queue-operation|last-prompt|file-history-.*|.*-title)$/;
const INJECTED =
  "system-reminder|ide_\\w+|command-\\w+|local-command-\\w+|bash-\\w+|task-notification|user-prompt-submit-hook";
const NOT_TYPED = /^(?:\[Request interrupted by user|Caveat: The messages below|Stop hook feedback:)/;

function typed(block: string): string {
  // A skill's wrapper opens this way, and its arguments are a request. Those of `/model` and the like are not.
  const skill = /^<command-message>[^<]*<\/command-message>\s*<command-name>([^<]*)<\/command-name>\s*<command-args>/;
  const found = skill.exec(block);
  const args = found && block.slice(found[0].length).split("</command-args>")[0]?.trim();
  if (args) return `${found[1]} ${args}`;
  const rest = withoutElements(block, INJECTED);
  return NOT_TYPED.test(rest) ? "" : rest;
}

/** How a command ended, or null if it was refused and never ran. */
function ending(call: Call, output: string, failed: boolean | undefined, more: Details): Partial<Ran> | null {
  const exit = failed ? /^(?:Error: )?Exit code (-?\d{1,10})\b\n?/.exec(output) : null;
  const stopped = /^(?:\[Request interrupted by user|(?:<error>)?Command (?:timed out|was aborted))/m;
  if (more.interrupted || (failed && stopped.test(output))) return { interrupted: true };
  if (exit) return { exitCode: Number(exit[1]), output: output.slice(exit[0].length) };
  // Older versions give a failure's output without its code.
  if (failed)
    return /^(?:<tool_use_error>|The user |Permission |PreToolUse|.*requires? approval)/.test(output) ? null : {};
  const moved = /^Command (?:running in|.{0,80}(?:backgrounded|moved to the background))/.test(output);
  if (call.input.run_in_background || more.backgroundTaskId || moved) return { background: true };
  // The client excuses some codes, such as grep's 1, without saying which it was.
  if (more.returnCodeInterpretation) return {};
  // A result that reads like a failure proves nothing unless its flag says that it was none.
  return failed === undefined && /^(?:Error: )?Exit code -?[1-9]/.test(output) ? {} : { exitCode: 0 };
}

function reader(notes: Notes): (line: unknown) => boolean {
  const waiting = new Map<string, Call>();
  const tasks = new Map<string, Todo>();
  let dir = "";

  function track({ name, input }: Call, output: string, more: Details): void {
    if (name === "TodoWrite" && input.todos) {
      notes.plan(input.todos.map(({ content, status }) => ({ text: content, done: status === "completed" })));
    }
    if (name !== "TaskCreate" && name !== "TaskUpdate") return;
    const id = input.taskId ?? more.task?.id ?? /#(\w+)/.exec(output)?.[1] ?? "";
    const known = tasks.get(id);
    const subject = input.subject ?? known?.text;
    if (subject === undefined || more.success === false) return;
    const done = input.status ? input.status === "completed" : name === "TaskUpdate" && known?.done === true;
    if (input.status === "deleted") tasks.delete(id);
    else remember(tasks, id, { text: subject, done });
    notes.plan([...tasks.values()]);
  }

  function finish(result: v.InferOutput<typeof toolResult>, more: Details, main: boolean): void {
    const call = waiting.get(result.tool_use_id);
    if (!call) return;
    waiting.delete(call.id);
    const output = textsOf(result.content).join("\n");
    const { command, file_path, notebook_path } = call.input;
    if ((call.name === "Bash" || call.name === "PowerShell") && command) {
      const end = ending(call, output, result.is_error, more);
      if (end) notes.commands.add({ call: call.id, command, dir, at: notes.at, output, ...end });
    } else if (!result.is_error) {
      if (EDITS.test(call.name)) notes.edit(dir, file_path ?? notebook_path ?? "");
      else if (main) track(call, output, more);
    }
  }

  const request = (content: unknown) => notes.request(textsOf(content).map(typed).filter(Boolean).join("\n"));
  const byPerson = (from: { isMeta?: boolean; origin?: { kind: string } }) =>
    !from.isMeta && (from.origin?.kind ?? "human") === "human";

  return (value) => {
    const line = read(lineSchema, value);
    if (!line) return false;
    const { type, message, attachment } = line;
    const spoken = (type === "user" || type === "assistant") && message;
    if (!spoken && !BOOKKEEPING.test(type)) return false;
    const main = !line.isSidechain;
    notes.clock(line.timestamp);
    dir ||= line.cwd ?? "";
    if (main) {
      notes.cwd ??= line.cwd;
      // A forked chat starts with copies of its parent's lines, so the last id is its own.
      notes.chat = line.sessionId ?? notes.chat;
    }
    if (main && attachment?.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt") {
      if (byPerson(attachment)) request(attachment.prompt);
    }
    if (!spoken) return true;

    const blocks: unknown[] = Array.isArray(message.content) ? message.content : [];
    if (type === "assistant") {
      for (const call of blocks.map((block) => read(toolUse, block))) if (call) remember(waiting, call.id, call);
      // "You have hit your limit" is the client's notice, not the agent's last word.
      const notice = line.isApiErrorMessage || message.model === "<synthetic>";
      if (main && !notice) notes.say(textsOf(message.content).join("\n"));
    } else {
      const results = blocks.flatMap((block) => read(toolResult, block) ?? []);
      for (const result of results) finish(result, line.toolUseResult ?? {}, main);
      if (main && line.isCompactSummary) notes.say(textsOf(message.content).join("\n"));
      else if (main && results.length === 0 && byPerson(line)) request(message.content);
    }
    // A result's line has the folder in which its command ended, which is where the next one starts.
    dir = line.cwd ?? dir;
    return true;
  };
}

export const claudeFormat: Format = {
  title: "Claude Code",
  folder: (env, home) => join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "projects"),
  depth: 1,
  delegates: (file) => join(file.replace(/\.jsonl$/, ""), "subagents"),
  reader,
};
