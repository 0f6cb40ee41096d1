import { AgentpackError } from "../base/error.ts";
import type { TaskStatus } from "./passport.ts";

interface Transition {
  from: readonly TaskStatus[];
  to: TaskStatus;
  command: string;
  /** Also open to a verifying task, which first returns to active. */
  viaActive?: true;
}

/** Every move that a task can make. Nothing else is allowed. */
export const TRANSITIONS = {
  park: { from: ["active"], to: "parked", command: "task park", viaActive: true },
  switch: { from: ["parked", "blocked"], to: "active", command: "task switch <id>" },
  block: { from: ["active"], to: "blocked", command: "task block --reason", viaActive: true },
  unblock: { from: ["blocked"], to: "active", command: "task unblock" },
  verify: { from: ["active"], to: "verifying", command: "task verify" },
  fail: { from: ["verifying"], to: "active", command: "task verify --status failed" },
  close: { from: ["active", "verifying"], to: "completed", command: "task close" },
  abandon: { from: ["active", "parked", "blocked"], to: "abandoned", command: "task abandon", viaActive: true },
  reopen: { from: ["completed", "abandoned"], to: "active", command: "task reopen <id>" },
} as const satisfies Record<string, Transition>;

export type Action = keyof typeof TRANSITIONS;

function statusesOnTheWay({ from, to, viaActive }: Transition, status: TaskStatus): TaskStatus[] | null {
  if (from.includes(status)) return [to];
  return viaActive && status === "verifying" ? ["active", to] : null;
}

/** The statuses that an action takes a task through. A refusal lists what is possible instead. */
export function route(action: Action, task: { id: string; status: TaskStatus }): TaskStatus[] {
  const statuses = statusesOnTheWay(TRANSITIONS[action], task.status);
  if (statuses) return statuses;
  const possible = Object.values(TRANSITIONS).filter((transition) => statusesOnTheWay(transition, task.status));
  const message = `Task ${task.id} is ${TRANSITIONS[action].to === task.status ? "already " : ""}${task.status}, so \`${TRANSITIONS[action].command}\` does not apply.`;
  if (isClosed(task.status)) throw new AgentpackError("task-closed", message, closedHint(task.id));
  const commands = possible.map(({ command }) => `\`agentpack ${command.replace("<id>", task.id)}\``);
  if (task.status === "verifying") commands.unshift("`agentpack task verify --status passed`");
  throw new AgentpackError("invalid-transition", message, `Possible now: ${commands.join(", ")}.`);
}

export const closedHint = (id: string): string =>
  `A closed task takes only runs and notes. Go on with it by \`agentpack task reopen ${id}\`, or begin new work with \`agentpack task start <title>\`.`;

export const isClosed = (status: TaskStatus): boolean => status === "completed" || status === "abandoned";

/** A worktree has at most one task in progress. */
export const isInProgress = (status: TaskStatus): boolean => status === "active" || status === "verifying";
