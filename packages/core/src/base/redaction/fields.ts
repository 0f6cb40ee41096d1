import type { Redact } from "./redactor.ts";

// We make these values ourselves. A user's pattern for hex secrets must not break the links between records.
export const OURS: ReadonlySet<string> = new Set([
  "type",
  "id",
  "task",
  "during",
  "failed",
  "beside",
  "installed",
  "target",
  "targets",
  "supersedes",
  "parent",
  "checkpoint",
  "since",
  "hash",
  "textHash",
  "snapshot",
  "fingerprint",
  "fingerprintBefore",
  "head",
  "baseHead",
]);

/** A copy with all its text redacted, at any depth, and without fields that are undefined. */
export function redactFields<Value>(value: Value, redact: Redact): Value {
  if (typeof value === "string") return redact(value) as Value;
  if (Array.isArray(value)) return value.map((item) => redactFields(item, redact)) as Value;
  if (typeof value !== "object" || value === null) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(
    fields.map(([name, field]) => [name, OURS.has(name) ? field : redactFields(field, redact)]),
  ) as Value;
}
