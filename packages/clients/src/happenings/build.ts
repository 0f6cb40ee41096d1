import { endingAfter, type Happening, type TurnEnding } from "@agentpack/core";
import { clip } from "./clip.ts";
import { type Fields, fields, text } from "./fields.ts";
import type { Change } from "./patch.ts";
import { usersWords } from "./words.ts";

// Each of these gives undefined where the client left out what the happening is about.
type Maybe = Happening | undefined;

/** A tool call, as a hook or a transcript gives it. */
export interface ToolCall {
  id: string | undefined;
  name: string;
  input: Fields;
}

export const toolCall = (id: unknown, name: unknown, input: unknown): ToolCall => ({
  id: text(id),
  name: text(name) ?? "",
  input: fields(input),
});

const SOURCES = ["startup", "resume", "clear", "compact", "fork"] as const;

export const started = (source: unknown): Extract<Happening, { type: "start" }> => ({
  type: "start",
  source: SOURCES.find((known) => known === source) ?? "startup",
});

export function requested(prompt: unknown, during?: "refusing" | "working"): Maybe {
  const words = usersWords(prompt);
  return words ? { type: "request", text: words, ...(during && { while: during }) } : undefined;
}

/** The agent's words, or the client's summary of the chat. */
export function worded(type: "said" | "summary", words: unknown): Maybe {
  const all = text(words)?.trim();
  return all ? { type, text: all } : undefined;
}

export const stopped = (message: unknown, again: unknown, how: TurnEnding = "finished"): Happening => ({
  type: "stop",
  message: text(message)?.trim(),
  again: again === true,
  how,
});

/** How a turn ended that the client gave up with this error, in whatever shape that has. */
export const failedBy = (error: unknown): TurnEnding => endingAfter(JSON.stringify(error) ?? "");

export function read(path: unknown): Maybe {
  const named = text(path);
  return named ? { type: "read", paths: [named] } : undefined;
}

export function edited(before: boolean, id: unknown, change: Change): Maybe {
  const paths = [...new Set(change.paths.flatMap((path) => text(path) ?? []))];
  if (paths.length === 0) return undefined;
  if (before) return { type: "before-edit", paths };
  const [added, removed, diffs] = [text(change.added), text(change.removed), change.diffs];
  return { type: "after-edit", call: text(id), paths, added, removed, ...(diffs?.length && { diffs }) };
}

/** How a command ended, as far as the client says. */
export interface Ending {
  output: string;
  exitCode?: number | undefined;
  /** It failed, though the client may give no code. */
  failed?: boolean;
  interrupted?: boolean;
  background?: boolean;
}

/** A command that is about to run, or, given its ending, one that has. */
export function commanded(line: unknown, id: unknown, ending?: Ending): Maybe {
  const [command, call] = [text(line), text(id)];
  if (!command) return undefined;
  if (!ending) return { type: "before-command", call, command };
  const { output, exitCode, interrupted = false, background = false } = ending;
  // The code of a command that was only started is not that of its work.
  const known = background ? undefined : exitCode;
  const failed = ending.failed && known === undefined ? { failed: true } : {};
  return { type: "after-command", call, command, output, exitCode: known, ...failed, interrupted, background };
}

const MAIN_ARGUMENTS = ["pattern", "file_path", "filePath", "url", "query", "title", "description", "skill", "path"];

/** Any other tool call. It has an `output` once it has succeeded. */
export function used({ id, name, input }: ToolCall, output?: string): Maybe {
  if (!name) return undefined;
  const about = text(...MAIN_ARGUMENTS.map((key) => input[key]), ...Object.values(input));
  return {
    type: "tool",
    call: id,
    name,
    about: about && clip(about, 600, 200),
    output: output && clip(output, 3000, 1000),
  };
}

/** A to-do list whose items have their text in the field `name`. */
export function listed(id: unknown, items: unknown, name: string): Maybe {
  if (!Array.isArray(items)) return undefined;
  const todos = items.map(fields).flatMap((item) => {
    const todo = text(item[name]);
    return todo && item.status !== "cancelled" ? [{ text: todo, done: item.status === "completed" }] : [];
  });
  return { type: "todos", call: text(id), todos };
}

function todoStatus(status: unknown): "open" | "done" | "deleted" | undefined {
  if (status === "completed" || status === "closed") return "done";
  return status === "deleted" ? "deleted" : text(status) ? "open" : undefined;
}

/** A change to the one to-do that the client calls `name`. */
export function todoChanged(id: unknown, name: unknown, words: unknown, status: unknown): Maybe {
  const [item, change] = [text(name), { text: text(words), status: todoStatus(status) }];
  return item && (change.text || change.status) ? { type: "todo", call: text(id), item, ...change } : undefined;
}

export function approved(id: unknown, plan: unknown): Maybe {
  const words = text(plan)?.trim();
  return words ? { type: "plan", call: text(id), text: words } : undefined;
}

/** Questions, each with the parts of its answer. One that got no answer is left out. */
export function answered(id: unknown, pairs: [question: unknown, answer: unknown[]][]): Maybe {
  const answers = pairs.flatMap(([asked, parts]) => {
    const [question, answer] = [text(asked), [...new Set(parts.flatMap((part) => text(part) ?? []))].join("; ")];
    return question && answer ? [{ question, answer }] : [];
  });
  return answers.length > 0 ? { type: "answers", call: text(id), answers } : undefined;
}

/** What a subagent handed back. */
export function reported(name: unknown, result: unknown): Maybe {
  const words = text(result)?.trim();
  return words ? { type: "subagent-result", name: text(name), text: words } : undefined;
}
