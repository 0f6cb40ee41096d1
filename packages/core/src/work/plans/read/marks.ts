import type { StepStatus } from "../../../model/events/plans.ts";
import { ROLES, type Role } from "../../../model/passport.ts";
import type { PlanStep } from "../../../model/plan.ts";

const SPELLINGS: [StepStatus, RegExp][] = [
  ["pending", /^(?:pending|todo|open|notstarted)$/],
  ["in-progress", /^(?:inprogress|active|doing|started|wip)$/],
  ["completed", /^(?:completed?|done|finished)$/],
  ["failed", /^failed$/],
];

export function statusNamed(word: string): StepStatus | undefined {
  const letters = word.toLowerCase().replace(/[\s_-]/g, "");
  return SPELLINGS.find(([, pattern]) => pattern.test(letters))?.[0];
}

export const roleNamed = (word: string): Role | undefined =>
  ROLES.find((role) => role === word.trim().toLowerCase().replace(/^@/, ""));

/** A line that ends in a status, a role or both, such as `(in-progress, builder)`, taken apart. */
export function trailingMarks(line: string): { text: string; status?: StepStatus; role?: Role } | null {
  const found = / (?:\(([^()]{1,60})\)|\[([^[\]]{1,60})\]|(@\w{1,20}))$/.exec(line);
  if (!found) return null;
  const words = (found[1] ?? found[2] ?? found[3] ?? "").split(",");
  const values = words.map((word) => word.replace(/^\s*(?:status|role):/i, ""));
  const status = values.map(statusNamed).find(Boolean);
  const role = values.map(roleNamed).find(Boolean);
  const understood = [status, role].filter(Boolean).length === words.length;
  return understood ? { text: line.slice(0, found.index), status, role } : null;
}

const BOXES: Record<string, StepStatus> = { x: "completed", "~": "in-progress", "/": "in-progress", "!": "failed" };
export const CHECKBOX: RegExp = /^\[([ x~/!]?)\](?:\s+|$)/i;

/** A step from a list item, with what its checkbox and its marks say. */
export function stepFrom(item: string): PlanStep {
  const box = CHECKBOX.exec(item)?.[1]?.toLowerCase() ?? "";
  const [first = "", ...rest] = item.replace(CHECKBOX, "").split("\n");
  const marks = trailingMarks(first);
  // Someone who ticks a step in an export seldom removes the "(in-progress)" after it.
  const status = BOXES[box] ?? marks?.status ?? "pending";
  return { text: [marks?.text ?? first, ...rest].join("\n"), status, role: marks?.role ?? null };
}
