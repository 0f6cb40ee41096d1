import type { Happening } from "@agentpack/core";
import { fields, text } from "./fields.ts";

// Each of these gives undefined where the payload lacks what the happening is about.
type Maybe = Happening | undefined;

const SOURCES = ["startup", "resume", "clear", "compact"] as const;

export const started = (source: unknown): Happening => ({
  type: "start",
  source: SOURCES.find((known) => known === source) ?? "startup",
});

export function requested(prompt: unknown): Maybe {
  const request = text(prompt);
  return request ? { type: "request", text: request } : undefined;
}

export const stopped = (message: unknown, again: unknown): Happening => ({
  type: "stop",
  message: text(message),
  again: again === true,
});

function about(type: "read" | "before-edit" | "after-edit", named: unknown[]): Maybe {
  const paths = [...new Set(named.flatMap((path) => text(path) ?? []))];
  return paths.length > 0 ? { type, paths } : undefined;
}

export const read = (path: unknown): Maybe => about("read", [path]);

export const edited = (before: boolean, paths: unknown[]): Maybe => about(before ? "before-edit" : "after-edit", paths);

/** The files that an `apply_patch` adds, changes, deletes, or moves from or to. */
export function patchPaths(patch: unknown): string[] {
  const headers = (text(patch) ?? "").matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return Array.from(headers, ([, path = ""]) => path.trim());
}

/** How a command ended, as far as the client says. */
export interface Ending {
  output: string;
  exitCode?: number | undefined;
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
  return { type: "after-command", call, command, output, exitCode: known, interrupted, background };
}

/** A to-do list whose items have their text in the field `name`. */
export function planned(items: unknown, name: string): Maybe {
  if (!Array.isArray(items)) return undefined;
  const todos = items.map(fields).flatMap((item) => {
    const todo = text(item[name]);
    return todo && item.status !== "cancelled" ? [{ text: todo, done: item.status === "completed" }] : [];
  });
  return { type: "todos", todos };
}

/** A pattern for the name that a client gives our MCP `task` tool. */
export const TASK_TOOL = ".*agentpack.*_task";

/** A finished call of that tool, as the command that it stands for. By it a chat follows its own switch of task. */
export function taskCalled(name: unknown, action: unknown): Maybe {
  if (!new RegExp(`^${TASK_TOOL}$`).test(text(name) ?? "")) return undefined;
  return commanded(`agentpack task ${text(action) ?? ""}`, undefined, { output: "" });
}
