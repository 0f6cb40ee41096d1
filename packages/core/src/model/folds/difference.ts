import { same } from "../../base/text/json.ts";
import type { Payload } from "../events/all.ts";
import type { Passport } from "../passport.ts";

/** The part of a passport that describes the work, as opposed to its progress. */
export type Brief = Pick<
  Passport,
  "title" | "objective" | "risk" | "constraints" | "writeScope" | "nextActions" | "tags"
>;

/** Only what differs, so that changes made in two copies of a task both survive a merge. Null if nothing does. */
export function difference(before: Brief, after: Brief): Payload<"task-changed"> | null {
  const change: Payload<"task-changed"> = {};
  for (const field of ["title", "objective", "risk", "nextActions"] as const) {
    if (!same(before[field], after[field])) change.set = { ...change.set, [field]: after[field] };
  }
  for (const field of ["constraints", "writeScope", "tags"] as const) {
    const added = [...new Set(after[field])].filter((item) => !before[field].includes(item));
    const removed = before[field].filter((item) => !after[field].includes(item));
    if (added.length > 0) change.add = { ...change.add, [field]: added };
    if (removed.length > 0) change.remove = { ...change.remove, [field]: removed };
  }
  return Object.keys(change).length > 0 ? change : null;
}
