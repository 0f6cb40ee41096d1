import type { Finding } from "../../base/error.ts";
import type { Task } from "../../model/folds/task.ts";
import { isClosed } from "../../model/transitions.ts";

export function mergeConflict({ conflict, passport: { status } }: Task): Finding[] {
  if (!conflict) return [];
  const message = `One copy of the task became ${conflict[0]} while another became ${conflict[1]}. It is now ${status}.`;
  const hint = isClosed(status)
    ? "See what each did with `agentpack replay`. If work is left, begin it with `agentpack task start <title>`."
    : "See what each did with `agentpack replay`. Then move the task, or accept it with `agentpack checkpoint -m <summary>`.";
  return [{ code: "merge-conflict", message, hint }];
}
