import { eventProblem, type LedgerEvent } from "@agentpack/core";

export const NO_TIME = "1970-01-01T00:00:00.000Z";

/** The older layout's types that still mean the same, with the fields that it could leave out. */
const DEFAULTS = new Map<string, object>([
  ["decision", {}],
  ["dead-end", {}],
  ["note", {}],
  ["evidence", {}],
  ["source", { summary: "" }],
  ["checkpoint", { summary: "" }],
]);

const older = new WeakSet<LedgerEvent>();

/** Whether an event was read from a line of the older layout, whose text has not passed today's redaction. */
export const isOlder = (event: LedgerEvent): boolean => older.has(event);

/** The same parts give the same id on every machine. Stored ids depend on this, so it can never change. */
export function olderId(...parts: unknown[]): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  return `o${hash.update(JSON.stringify(parts)).digest("hex").slice(0, 11)}`;
}

export const isOlderLine = (value: unknown): value is { type: string } =>
  typeof value === "object" && value !== null && !("seq" in value) && "type" in value && typeof value.type === "string";

/** A line of the older layout as an event, or what is wrong with it. Its number in the file is its `seq`. */
export function fromOlderLine(value: { type: string }, number: number): LedgerEvent | string {
  const { id, ...given } = Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
  const event: LedgerEvent = {
    id: id ? String(id) : olderId(value),
    seq: number,
    ts: NO_TIME,
    type: value.type,
    ...DEFAULTS.get(value.type),
    ...given,
  };
  for (const list of ["files", "evidence"]) {
    if (DEFAULTS.has(event.type) && typeof event[list] === "string") event[list] = event[list] ? [event[list]] : [];
  }
  if (event.type === "evidence") {
    if (typeof event.path === "string") event.path = event.path.replaceAll("\\", "/").replace(/^\.\//, "");
    if (typeof event.exitCode === "number") event.outcome ??= event.exitCode === 0 ? "passed" : "failed";
  }
  // One of its other types may share a name with one of today's, and nothing else.
  if (!DEFAULTS.has(event.type) && eventProblem(event)) event.type = `older-${event.type}`;
  older.add(event);
  return eventProblem(event) ?? event;
}
